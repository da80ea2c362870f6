apiVersion: operator.gardener.cloud/v1alpha1
kind: Garden
metadata:
  name: example
spec:
  runtimeCluster:
    networking:
      pods: [10.40.0.0/16]
      services: [10.41.0.0/16]
    ingress:
      domains: [{ name: ingress.example.org }]
      controller: { kind: nginx }
    provider: { region: north }
    settings:
      verticalPodAutoscaler: { enabled: true } # Leave this out if the cluster runs a VPA of its own.
  virtualCluster:
    dns:
      domains: [{ name: garden.example.org }]
    etcd:
      main:
        backup:
          provider: example
          bucketName: example-garden-etcd
          secretRef: { name: etcd-backup }
    kubernetes:
      version: 1.33.4
    gardener:
      clusterIdentity: example
    maintenance:
      timeWindow: { begin: "020000+0000", end: "030000+0000" }
    networking:
      services: [100.64.0.0/13]
