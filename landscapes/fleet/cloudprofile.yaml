apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata:
  name: aws
spec:
  type: aws
  kubernetes:
    versions:
      - { version: 1.34.3, classification: supported }
      - { version: 1.33.7, classification: supported }
      - { version: 1.33.5, classification: deprecated }
  machineImages:
    - name: gardenlinux
      versions:
        - { version: 1877.9.0, classification: supported, architectures: [amd64], cri: [{ name: containerd }] }
        - { version: 1877.8.0, classification: deprecated, architectures: [amd64], cri: [{ name: containerd }] }
  machineTypes:
    - { name: m6i.large, cpu: "2", gpu: "0", memory: 8Gi, architecture: amd64 }
    - { name: m6i.xlarge, cpu: "4", gpu: "0", memory: 16Gi, architecture: amd64 }
    - { name: m6i.2xlarge, cpu: "8", gpu: "0", memory: 32Gi, architecture: amd64 }
    - { name: r6i.2xlarge, cpu: "8", gpu: "0", memory: 64Gi, architecture: amd64 }
  volumeTypes:
    - { name: gp3, class: standard }
  regions:
    - name: eu-central-1
      zones: [{ name: eu-central-1a }, { name: eu-central-1b }]
