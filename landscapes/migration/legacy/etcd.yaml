apiVersion: v1
kind: PersistentVolume
metadata: { name: legacy-etcd }
spec:
  capacity: { storage: 1Gi }
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  csi: { driver: disks.example.org, volumeHandle: legacy-etcd }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data-etcd-main-0 }
spec:
  volumeName: legacy-etcd
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: etcd-main }
spec:
  serviceName: etcd-main
  selector:
    matchLabels: { app: etcd-main }
  template:
    metadata:
      labels: { app: etcd-main }
    spec:
      containers:
        - name: etcd
          image: registry.example.org/etcd:v3.4.16
          volumeMounts:
            - { name: data, mountPath: /var/etcd/data }
        - name: backup-restore
          image: registry.example.org/etcdbrctl:v0.41.2
          args: [server, --storage-provider=Local, --store-prefix=etcd-main]
          env:
            - { name: STORAGE_CONTAINER, value: legacy-etcd }
          volumeMounts:
            - { name: bucket, mountPath: /home/nonroot/legacy-etcd }
      volumes:
        # The rehearsal puts a temporary folder in the place of /buckets.
        - { name: bucket, hostPath: { path: /buckets/legacy-etcd } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 1Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: etcd-main }
spec:
  selector: { app: etcd-main }
  ports: [{ port: 2379 }]
