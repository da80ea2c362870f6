# Each file here is one Helm release of the rehearsal's legacy cluster, cut down to what a migration reads.
apiVersion: apps/v1
kind: Deployment
metadata: { name: gardener-apiserver, labels: { app: gardener } }
spec:
  selector:
    matchLabels: { app: gardener, role: apiserver }
  template:
    metadata:
      labels: { app: gardener, role: apiserver }
    spec:
      containers:
        - name: gardener-apiserver
          image: registry.example.org/gardener/apiserver:v1.140.5
          args:
            - --cluster-identity=legacy-example
            - --etcd-servers=https://etcd-main:2379
            - --encryption-provider-config=/encryption/encryption-config.yaml
          volumeMounts:
            - { name: encryption, mountPath: /encryption }
      volumes:
        - { name: encryption, secret: { secretName: gardener-apiserver-encryption-config } }
---
apiVersion: v1
kind: Service
metadata: { name: gardener-apiserver, labels: { app: gardener } }
spec:
  selector: { app: gardener, role: apiserver }
  ports: [{ port: 443, targetPort: 8443 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: gardener-admission-controller, labels: { app: gardener } }
spec:
  selector:
    matchLabels: { app: gardener, role: admission-controller }
  template:
    metadata:
      labels: { app: gardener, role: admission-controller }
    spec:
      containers:
        - name: gardener-admission-controller
          image: registry.example.org/gardener/admission-controller:v1.140.5
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: gardener-controller-manager, labels: { app: gardener } }
spec:
  selector:
    matchLabels: { app: gardener, role: controller-manager }
  template:
    metadata:
      labels: { app: gardener, role: controller-manager }
    spec:
      containers:
        - name: gardener-controller-manager
          image: registry.example.org/gardener/controller-manager:v1.140.5
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: gardener-scheduler, labels: { app: gardener } }
spec:
  selector:
    matchLabels: { app: gardener, role: scheduler }
  template:
    metadata:
      labels: { app: gardener, role: scheduler }
    spec:
      containers:
        - name: gardener-scheduler
          image: registry.example.org/gardener/scheduler:v1.140.5
