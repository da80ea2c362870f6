apiVersion: operator.gardener.cloud/v1alpha1
kind: Extension
metadata:
  name: provider-example
spec:
  resources:
    - { kind: BackupBucket, type: example }
    - { kind: BackupEntry, type: example }
    - { kind: DNSRecord, type: example }
    - { kind: Worker, type: example }
  deployment:
    extension:
      helm:
        ociRepository: { ref: "registry.example.org/charts/provider-example:v1.0.0" }
