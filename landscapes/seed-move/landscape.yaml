# yaml-language-server: $schema=../../landscape.schema.json
# The dev landscape's shoot on a seed that still gives hash version 1. moved.yaml takes it to another seed.
apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.140.5
clusters:
  seed-old: { kubeconfig: old.kubeconfig }
seeds:
  - cluster: seed-old
    featureGates: { NewWorkerPoolHash: false }
    shoots:
      - manifests: [../dev/cloudprofile.yaml, ../dev/shoots]
        owner: stack
