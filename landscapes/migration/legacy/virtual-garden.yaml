# The rehearsal adds the Secrets, with keys that it makes anew for each run.
apiVersion: apps/v1
kind: Deployment
metadata: { name: garden-kube-apiserver }
spec:
  selector:
    matchLabels: { app: garden, component: kube-apiserver }
  template:
    metadata:
      labels: { app: garden, component: kube-apiserver }
    spec:
      containers:
        - name: kube-apiserver
          image: registry.example.org/kube-apiserver:v1.34.3
          command:
            - kube-apiserver
            - --etcd-servers=https://etcd-main:2379
            - --tls-cert-file=/srv/serving/tls.crt
            - --client-ca-file=/srv/ca/ca.crt
            - --requestheader-client-ca-file=/srv/front-proxy/ca.crt
            - --service-account-issuer=https://kubernetes.default.svc
            - --service-account-signing-key-file=/srv/tokens/service_account.key
            - --encryption-provider-config=/srv/encryption/config.yaml
          volumeMounts:
            - { name: serving, mountPath: /srv/serving }
            - { name: ca, mountPath: /srv/ca }
            - { name: front-proxy, mountPath: /srv/front-proxy }
            - { name: tokens, mountPath: /srv/tokens }
            - { name: encryption, mountPath: /srv/encryption }
      volumes:
        - { name: serving, secret: { secretName: garden-kube-apiserver } }
        - { name: ca, secret: { secretName: garden-kube-apiserver-ca } }
        - { name: front-proxy, secret: { secretName: garden-kube-aggregator-ca } }
        - { name: tokens, secret: { secretName: garden-service-account-key } }
        - { name: encryption, secret: { secretName: garden-kube-apiserver-encryption } }
---
apiVersion: v1
kind: Service
metadata: { name: garden-kube-apiserver }
spec:
  selector: { app: garden, component: kube-apiserver }
  ports: [{ port: 443 }]
