apiVersion: operator.gardener.cloud/v1alpha1
kind: Garden
metadata:
  name: example
spec:
  dns: # Held back until the switch.
    providers:
      - { name: main, type: local, secretRef: { name: dns } }
  runtimeCluster:
    networking:
      pods: [10.40.0.0/16]
      services: [10.41.0.0/16]
    ingress:
      domains: [{ name: ingress.example.org, provider: main }]
      controller: { kind: nginx }
    provider: { region: north }
    settings:
      verticalPodAutoscaler: { enabled: true } # Leave this out if the cluster runs a VPA of its own.
  virtualCluster:
    controlPlane:
      highAvailability: {} # Held back until every Seed is back.
    dns:
      domains: [{ name: garden.example.org, provider: main }]
    etcd:
      main:
        backup:
          provider: local
          bucketName: garden-etcd
          secretRef: { name: etcd-backup }
    kubernetes:
      version: 1.34.3
      kubeAPIServer: # What the old tokens were issued with.
        apiAudiences: [kubernetes, "https://kubernetes.default.svc"]
        serviceAccountConfig:
          acceptedIssuers: ["https://kubernetes.default.svc"]
    gardener:
      clusterIdentity: legacy-example
    maintenance:
      timeWindow: { begin: "020000+0000", end: "030000+0000" }
    networking:
      services: [100.64.0.0/13]
---
apiVersion: v1
kind: Secret
metadata: { name: dns, namespace: garden }
---
apiVersion: operator.gardener.cloud/v1alpha1
kind: Extension
metadata:
  name: provider-local
spec:
  resources:
    - { kind: BackupBucket, type: local }
    - { kind: BackupEntry, type: local }
    - { kind: DNSRecord, type: local }
  deployment:
    extension:
      helm:
        ociRepository: { ref: "registry.example.org/charts/provider-local:v1.0.0" }
