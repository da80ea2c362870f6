replicaCount: 1
image:
  repository: registry.example.org/gardener/operator
  tag: latest
env: []
config:
  logLevel: info
