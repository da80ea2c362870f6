apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: base
  namespace: garden-dev
spec:
  cloudProfile:
    name: aws
  credentialsBindingName: aws-dev
  region: eu-central-1
  kubernetes:
    version: 1.33.7
  networking:
    type: calico
    nodes: 10.250.0.0/16
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.xlarge
          image: { name: gardenlinux, version: 1877.9.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 4
        maximum: 12
        maxSurge: 2
        zones: [eu-central-1a, eu-central-1b]
