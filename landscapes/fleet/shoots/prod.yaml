apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: { name: shop, namespace: garden-prod }
spec:
  purpose: production
  seedName: eu-1
  region: eu-central-1
  cloudProfile: { name: aws }
  credentialsBindingName: aws
  kubernetes: { version: 1.34.3 }
  networking: { type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13 }
  maintenance:
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false }
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.large
          image: { name: gardenlinux, version: 1877.8.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 6
        maximum: 6
        maxSurge: 2
        zones: [eu-central-1a]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: { name: search, namespace: garden-prod }
spec:
  purpose: production
  seedName: eu-2
  region: eu-central-1
  cloudProfile: { name: aws }
  credentialsBindingName: aws
  kubernetes: { version: 1.34.3 }
  networking: { type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13 }
  maintenance:
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false }
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.large
          image: { name: gardenlinux, version: 1877.8.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 4
        maximum: 4
        maxSurge: 2
        zones: [eu-central-1a]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: { name: billing, namespace: garden-prod }
spec:
  purpose: production
  seedName: eu-1
  region: eu-central-1
  cloudProfile: { name: aws }
  credentialsBindingName: aws
  kubernetes: { version: 1.34.3 }
  networking: { type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13 }
  maintenance:
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false }
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.large
          image: { name: gardenlinux, version: 1877.8.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 4
        maximum: 4
        maxSurge: 2
        zones: [eu-central-1a]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: { name: mail, namespace: garden-prod }
spec:
  purpose: production
  seedName: eu-2
  region: eu-central-1
  cloudProfile: { name: aws }
  credentialsBindingName: aws
  kubernetes: { version: 1.34.3 }
  networking: { type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13 }
  maintenance:
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false }
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.large
          image: { name: gardenlinux, version: 1877.8.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 2
        maximum: 2
        maxSurge: 2
        zones: [eu-central-1a]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: { name: reports, namespace: garden-prod }
spec:
  purpose: production
  seedName: eu-1
  region: eu-central-1
  cloudProfile: { name: aws }
  credentialsBindingName: aws
  kubernetes: { version: 1.34.3 }
  networking: { type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13 }
  maintenance:
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false }
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.large
          image: { name: gardenlinux, version: 1877.8.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 2
        maximum: 2
        maxSurge: 2
        zones: [eu-central-1a]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: { name: archive, namespace: garden-prod }
spec:
  purpose: production
  seedName: eu-2
  region: eu-central-1
  cloudProfile: { name: aws }
  credentialsBindingName: aws
  kubernetes: { version: 1.34.3 }
  networking: { type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13 }
  maintenance:
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false }
  provider:
    type: aws
    workers:
      - name: web
        machine:
          type: m6i.large
          image: { name: gardenlinux, version: 1877.8.0 }
        volume: { type: gp3, size: 50Gi }
        minimum: 2
        maximum: 2
        maxSurge: 2
        zones: [eu-central-1a]
