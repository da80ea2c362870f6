# yaml-language-server: $schema=../../landscape.schema.json
# A dozen shoots on two seeds, applied in waves. `npm start -- fleet` brings the garden and the seeds.
apiVersion: shootwright/v1
kind: Landscape
clusters:
  garden: { kubeconfig: garden.kubeconfig }
  eu-1: { kubeconfig: eu-1.kubeconfig }
  eu-2: { kubeconfig: eu-2.kubeconfig }
seeds:
  - cluster: eu-1
  - cluster: eu-2
fleet:
  cluster: garden
  manifests: [cloudprofile.yaml, shoots/]
  waves:
    # A real soak lasts 30m or more.
    - { name: canary, match: { purpose: development }, maxShoots: 1, soak: 2s }
    - { name: staging, match: { purpose: testing } }
    - { name: production, maxShoots: 3, maxNodes: 8 }
rolls:
  approved:
