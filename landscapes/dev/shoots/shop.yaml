apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: shop
  namespace: garden-dev
  annotations:
    # The stack may own a shoot's node configuration only while no gardenlet reconciles it.
    shoot.gardener.cloud/ignore: "true"
spec:
  cloudProfile:
    name: aws
  credentialsBindingName: aws-dev
  region: eu-central-1
  purpose: development
  kubernetes:
    version: 1.33.7
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.64.0.0/13
  provider:
    type: aws
    infrastructureConfig:
      apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vpc: { cidr: 10.250.0.0/16 }
        zones:
          - { name: eu-central-1a, workers: 10.250.0.0/19, public: 10.250.32.0/20, internal: 10.250.48.0/20 }
          - { name: eu-central-1b, workers: 10.250.64.0/19, public: 10.250.96.0/20, internal: 10.250.112.0/20 }
    workers:
      - name: web
        machine:
          type: m6i.xlarge
          image: { name: gardenlinux, version: 1877.9.0 }
        cri: { name: containerd }
        volume: { type: gp3, size: 50Gi }
        minimum: 4
        maximum: 12
        maxSurge: 2
        maxUnavailable: 0
        zones: [eu-central-1a, eu-central-1b]
        kubernetes:
          kubelet:
            maxPods: 100
            kubeReserved:
              cpu: 80m
              memory: 1Gi
              pid: 20k
      - name: db
        machine:
          type: r6i.2xlarge
          image: { name: gardenlinux, version: 1877.9.0 }
        cri: { name: containerd }
        volume: { type: gp3, size: 200Gi }
        minimum: 2
        maximum: 2
        maxSurge: 2
        maxUnavailable: 0
        zones: [eu-central-1a, eu-central-1b]
        labels:
          example.com/tier: database
        taints:
          - { key: example.com/tier, value: database, effect: NoSchedule }
