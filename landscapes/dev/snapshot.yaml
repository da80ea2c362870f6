# The dev seed after `pulumi up`, without secret values. Written by `node scripts/run.js sandbox/save-snapshot.ts`.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Cluster
metadata:
  name: shoot--dev--shop
  generation: 1
spec:
  cloudProfile:
    apiVersion: core.gardener.cloud/v1beta1
    kind: CloudProfile
    metadata:
      name: aws
    spec:
      kubernetes:
        versions:
          - classification: supported
            version: 1.34.3
          - classification: supported
            version: 1.33.7
          - classification: deprecated
            version: 1.33.5
      machineImages:
        - name: gardenlinux
          versions:
            - architectures:
                - amd64
              classification: supported
              cri:
                - name: containerd
              version: 1877.9.0
            - architectures:
                - amd64
              classification: deprecated
              cri:
                - name: containerd
              version: 1877.8.0
      machineTypes:
        - architecture: amd64
          cpu: "2"
          gpu: "0"
          memory: 8Gi
          name: m6i.large
        - architecture: amd64
          cpu: "4"
          gpu: "0"
          memory: 16Gi
          name: m6i.xlarge
        - architecture: amd64
          cpu: "8"
          gpu: "0"
          memory: 32Gi
          name: m6i.2xlarge
        - architecture: amd64
          cpu: "8"
          gpu: "0"
          memory: 64Gi
          name: r6i.2xlarge
      regions:
        - name: eu-central-1
          zones:
            - name: eu-central-1a
            - name: eu-central-1b
      type: aws
      volumeTypes:
        - class: standard
          name: gp3
  seed:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Seed
    metadata:
      name: sandbox
  shoot:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    metadata:
      annotations:
        shoot.gardener.cloud/ignore: "true"
      generation: 1
      name: shop
      namespace: garden-dev
    spec:
      cloudProfile:
        name: aws
      credentialsBindingName: aws-dev
      kubernetes:
        version: 1.33.7
      networking:
        nodes: 10.250.0.0/16
        pods: 100.96.0.0/11
        services: 100.64.0.0/13
        type: calico
      provider:
        infrastructureConfig:
          apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
          kind: InfrastructureConfig
          networks:
            vpc:
              cidr: 10.250.0.0/16
            zones:
              - internal: 10.250.48.0/20
                name: eu-central-1a
                public: 10.250.32.0/20
                workers: 10.250.0.0/19
              - internal: 10.250.112.0/20
                name: eu-central-1b
                public: 10.250.96.0/20
                workers: 10.250.64.0/19
        type: aws
        workers:
          - cri:
              name: containerd
            kubernetes:
              kubelet:
                kubeReserved:
                  cpu: 80m
                  memory: 1Gi
                  pid: 20k
                maxPods: 100
            machine:
              image:
                name: gardenlinux
                version: 1877.9.0
              type: m6i.xlarge
            maxSurge: 2
            maxUnavailable: 0
            maximum: 12
            minimum: 4
            name: web
            volume:
              size: 50Gi
              type: gp3
            zones:
              - eu-central-1a
              - eu-central-1b
          - cri:
              name: containerd
            labels:
              example.com/tier: database
            machine:
              image:
                name: gardenlinux
                version: 1877.9.0
              type: r6i.2xlarge
            maxSurge: 2
            maxUnavailable: 0
            maximum: 2
            minimum: 2
            name: db
            taints:
              - effect: NoSchedule
                key: example.com/tier
                value: database
            volume:
              size: 200Gi
              type: gp3
            zones:
              - eu-central-1a
              - eu-central-1b
      purpose: development
      region: eu-central-1
    status:
      advertisedAddresses:
        - name: external
          url: https://api.shop.dev.external.example
        - name: internal
          url: https://api.shop.dev.internal.example
      gardener:
        name: gardenlet
        version: v1.140.5
      lastOperation:
        lastUpdateTime: "2025-01-01T00:00:00Z"
        progress: 100
        state: Succeeded
        type: Reconcile
      networking:
        services:
          - 100.64.0.0/13
      observedGeneration: 1
      seedName: sandbox
      technicalID: shoot--dev--shop
---
apiVersion: v1
kind: Secret
metadata:
  name: ca-bundle-dacb4937
  namespace: shoot--dev--shop
  labels:
    bundle-for: ca
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: gardenlet
    name: ca-bundle
immutable: true
data:
  bundle.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMxekNDQWIrZ0F3SUJBZ0lRQWVhOXpGQi95RXhHTnVmM1Y0d0phVEFOQmdrcWhraUc5dzBCQVFzRkFEQVYKTVJNd0VRWURWUVFERXdwcmRXSmxjbTVsZEdWek1CNFhEVEkyTVRJeU5EQTNNell6TUZvWERUTTJNVEl5TWpBMwpNell6TUZvd0ZURVRNQkVHQTFVRUF4TUthM1ZpWlhKdVpYUmxjekNDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFECmdnRVBBRENDQVFvQ2dnRUJBTGVaLzhFN2xFZm1zSDR1R2JMVTM2RHFVWXYrOHpqUEpUY0IzWTk5YzlUZlU3RlMKYWgvbC9jb0xoZndicklkUUNEVWtEN1EzS0RyckxidzFlVThCNTVSMGZQTEtFN3l1Yy9RSkRaTGc5TFlsRmlnRQpqRWpXM1VkYmwwT3puVFgzTDQxS2pIK2s3cCsxQlJKZUdwOUNqYmtNK0Z1bXd1eTZRa0lKRHFpcWRJSmIwSEJVCkR1UCtZLy9rN0llNVd5S3NaL0lpMHlyQjBoRGZ4WG9xRVAyNGZpRXdmZkZRMndLNnBmK09yY3YxeUhrK3QwWUsKczZ3L1Y2MkxzdU9iSWR6TDhMV2Jha2FESmdscmU2eGdVemdiTC9sbHgzTnFDYk8vazlvTzRNL1N6bmc4cW15TwpsamJIRFVLZ052WGI2L0RLVmZaSkJ0MFRlemFueVVtVmJSWTNESGtDQXdFQUFhTWpNQ0V3RHdZRFZSMFRBUUgvCkJBVXdBd0VCL3pBT0JnTlZIUThCQWY4RUJBTUNBWVl3RFFZSktvWklodmNOQVFFTEJRQURnZ0VCQURrVE51bUYKRVdvR0hZb0IwVEpjd3oyNzk5RkhYUURQKzFwYnpCWU5JU1N5VDEwUmFxWDVFREVVbjBkb0dqZTBndVRrN1E2agpmbDN4QXpyTGpHQjh5SHcxeW85OUFlVjRqMXYrMnNzU1RPQ0xyd0ZkUUt6Nng5WUdrT21mWVhscnZhb3UwSVBmCkZ2ZmNQZDlPSXF1TUxzcmJFWldDUVhNVHdKZjFPVWE3c2d2ekRqNWdaa0Y5K3JWRVlCUk9aWDlWRmo4bzQzOHgKVitaTHYyNmtjR3RXZEJzS1VrT0U0RTVOUDlBdm1EanhrTENiV1BqZXNCSWttSUxUa3BqMjZSZzNWdDZlUHRjaQpFUHEzaG5reEYwNXZNaVFNNEJxcEhMVEE2V2R3SklabWo0VEFlWE9PMmlXS244SWR3NWZiZU11b3RZUWRJWGpRCjVzYjdKVG50VWhZVGJDbz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: ca-kubelet-bundle-529ac126
  namespace: shoot--dev--shop
  labels:
    bundle-for: ca-kubelet
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: gardenlet
    name: ca-kubelet-bundle
immutable: true
data:
  bundle.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwVENDQWJtZ0F3SUJBZ0lRQWFRVGxaNmE0S3h0TWxmdXJXUmJhVEFOQmdrcWhraUc5dzBCQVFzRkFEQVMKTVJBd0RnWURWUVFERXdkcmRXSmxiR1YwTUI0WERUSTJNVEl5TkRBM016WXpNVm9YRFRNMk1USXlNakEzTXpZegpNVm93RWpFUU1BNEdBMVVFQXhNSGEzVmlaV3hsZERDQ0FTSXdEUVlKS29aSWh2Y05BUUVCQlFBRGdnRVBBRENDCkFRb0NnZ0VCQU1FVVI1dEFPUVVjWU1GaFpDb3pUSlFsQ1dIdHkydnpOZmFiWjNXb0hvZDJHRU9zUlA1eEpUMWQKTk51ZkxjRnNXaUdkU0kybms3Wmt1TTJkRFRYU053bTc3TTl0a0pFTmI5c21ZM0NFaGFCNmtpTVp3YVZMa0hUcQp4enFKV1NjTFBzQ3NFcHQ2aE1SUktMQmdqeE1pU3ZRT1E2N1A4Z0hOVnhiUURkR2FyWTk0eHZaMmthdm9zSDhiCmtBR3ZUUE9JeEI1bnVYcklvbXNRNUJHWUhLR1VhR0puL3M4MzljZHhXTnhRanR4aTdTVVFwS1VZdnd4cHBmSkkKQUpEaXZ3RjhsbWNrRGxEV3N2ajdJeHFkUHpYalpRYituMlpWdXg1Vk1OcER0cWY3QUR0WlRVaGxDb2NpdnpiagpDWHVqbFNLc0xMZnR1NkdHLzcyQlVDSzNXY1JWQ0k4Q0F3RUFBYU1qTUNFd0R3WURWUjBUQVFIL0JBVXdBd0VCCi96QU9CZ05WSFE4QkFmOEVCQU1DQVlZd0RRWUpLb1pJaHZjTkFRRUxCUUFEZ2dFQkFBQmdrMElBY2haeUhWM1EKRU5UMWZXMmJGZ2hucUpJOSswTjZ2SHZqT2JMcnduMGNmNWpZYXZSRklVcUhJblVuelFiZmQ4Yng1WnNlSnZBYgpsU2lhWSt1N3crTWViK3lhM21Fejdyc0FoYms2SlBRRVJxR1Y2QjIxeTVkai9WTlhVdFFlckpXQkxBUC9XNnNKCkEzTjhybU4zelE0eHNSUVJrRFRPQVhTUU9xRkdWcW9kR3JuRWVMRkVaM0trcGoxZkxFMzZ1WFpvcVZTbjBGVFYKOEI4K3FZcFJqOG5yazhUcEcvNUY1akZkSm0waE5pcXNXVCtuQlpYdXkyNk5tUytVd09WejJDaEhwaUdUS1RocgpreHlzQnJ4S1RydGlzSlRoSGtnd0RHaFcwdFFha3BiR0tqRGJ5M202NzQ4QkNCZ2NWYVU4cTYrN3E1YzVVTWlDCityR2ZhYUE9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: ssh-keypair-80a61235
  namespace: shoot--dev--shop
  labels:
    last-rotation-initiation-time: ""
    managed-by: secrets-manager
    manager-identity: gardenlet
    name: ssh-keypair
immutable: true
data:
  id_rsa.pub: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFDV1FObXozb3JrTyswcDN0NHF3VE8zWkVMeitLNXE4SEhTTU1ldzVsNU1PZHdlZ1JWNzA0dlBnRmlONzlPSVpoZ2VZWU9ybTRBZURuMERJVjFROHdrbmVGSi90Zmd5ZkFpVzdnTlorQkxIVUtKcTVRQVozTklGaGxjRG5Wb1ZqbXlkRWNqeXJmNU8wa2RERm1FYXdNMkZobEpPL2lFUVBJbjVaWUYveE12OUlHRFhhaExWV3dXSU1sc0JLU2NhQjVTdEp4YnhTamEwWm1zN1ZiSUZxK1lSZklQVHdFbkZLdzBNQzQza2RiS2FqdjFhSld0RzJaVGRxNFRYVkp1a1N1dnFmTmxETHg3U3M0eXhQazdwbVJHS1hkdk9DcE9TTGZVRnE0bUVGMWhtZVNNa3BSR1ptRFE5bjVxK2FZU0ppUnJXRDBKcEcwS3hwak1YNGRRU2xmb0QK
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  name: worker-pools-operatingsystemconfig-hashes
  namespace: shoot--dev--shop
  labels:
    persist: "true"
data:
  pools: cG9vbHM6CiAgICAtIG5hbWU6IHdlYgogICAgICBjdXJyZW50VmVyc2lvbjogMgogICAgICBoYXNoVmVyc2lvblRvT1NDS2V5OgogICAgICAgIDI6IGdhcmRlbmVyLW5vZGUtYWdlbnQtd2ViLTIxNjliYjZlMjI2OTQ4OWQKICAgIC0gbmFtZTogZGIKICAgICAgY3VycmVudFZlcnNpb246IDIKICAgICAgaGFzaFZlcnNpb25Ub09TQ0tleToKICAgICAgICAyOiBnYXJkZW5lci1ub2RlLWFnZW50LWRiLTg5ZDE4Mjg4YTE0YWJjMTIK
type: Opaque
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: OperatingSystemConfig
metadata:
  name: gardener-node-agent-db-89d18288a14abc12-init
  namespace: shoot--dev--shop
  generation: 1
  labels:
    provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: "true"
    shootwright/owner: stack
    worker.gardener.cloud/pool: db
  annotations:
    gardener.cloud/timestamp: "2026-12-25T08:06:51.327Z"
    shootwright/applied: '{"format":1,"gardenerVersion":"1.140.5","hashVersion":2,"key":"gardener-node-agent-db-89d18288a14abc12","shoot":{"metadata":{"name":"shop"},"spec":{"kubernetes":{"kubelet":{"kubeReserved":{"cpu":"80m","memory":"1Gi","pid":"20k"}},"version":"1.33.7"},"provider":{"type":"aws","workers":[{"cri":{"name":"containerd"},"machine":{"image":{"name":"gardenlinux","version":"1877.9.0"},"type":"r6i.2xlarge"},"name":"db","volume":{"size":"200Gi","type":"gp3"}}]}}},"storedKeys":{"2":"gardener-node-agent-db-89d18288a14abc12"}}'
    shootwright/spec-digest: 53d083ac4a7ce199
  finalizers:
    - extensions.gardener.cloud/operatingsystemconfigs
spec:
  criConfig:
    name: containerd
  files:
    - content:
        inline:
          data: <<BOOTSTRAP_TOKEN>>
          encoding: ""
        transmitUnencoded: true
      path: /var/lib/gardener-node-agent/credentials/bootstrap-token
      permissions: 416
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKaW1hZ2U9J2V1cm9wZS1kb2NrZXIucGtnLmRldi9nYXJkZW5lci1wcm9qZWN0L3JlbGVhc2VzL2dhcmRlbmVyL25vZGUtYWdlbnQ6djEuMTQwLjUnCnB1bGw9KGltYWdlcyBwdWxsIC0taG9zdHMtZGlyIC9ldGMvY29udGFpbmVyZC9jZXJ0cy5kKQpbWyAkKGN0ciAtLXZlcnNpb24pID1+IFwgdj8xXC5bMC05XStcLiBdXSB8fCBwdWxsKz0oLS1za2lwLW1ldGFkYXRhKQpjdHIgIiR7cHVsbFtAXX0iICIkaW1hZ2UiCnJvb3Q9JChta3RlbXAgLWQpCnJlbGVhc2UoKSB7IGN0ciBpbWFnZXMgdW5tb3VudCAiJHJvb3QiICYmIHJtIC1kZiAiJHJvb3QiOyB9CnRyYXAgcmVsZWFzZSBFWElUCmN0ciBpbWFnZXMgbW91bnQgIiRpbWFnZSIgIiRyb290IgpiaW5hcnk9JHJvb3QvZ2FyZGVuZXItbm9kZS1hZ2VudApbIC1lICIkYmluYXJ5IiBdIHx8IGJpbmFyeT0kcm9vdC9rby1hcHAvZ2FyZGVuZXItbm9kZS1hZ2VudAppbnN0YWxsIC1EIC1tIDc1NSAiJGJpbmFyeSIgL29wdC9iaW4vZ2FyZGVuZXItbm9kZS1hZ2VudAp0cmFwIC0gRVhJVApyZWxlYXNlIHx8IHRydWUKZXhlYyAvb3B0L2Jpbi9nYXJkZW5lci1ub2RlLWFnZW50IGJvb3RzdHJhcCAtLWNvbmZpZy1kaXI9L3Zhci9saWIvZ2FyZGVuZXItbm9kZS1hZ2VudAo=
          encoding: b64
      path: /var/lib/gardener-node-agent/init.sh
      permissions: 493
    - content:
        inline:
          data: <<MACHINE_NAME>>
          encoding: ""
        transmitUnencoded: true
      path: /var/lib/gardener-node-agent/machine-name
      permissions: 416
    - content:
        inline:
          data: YXBpU2VydmVyOgogIGNhQnVuZGxlOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU1VNeGVrTkRRV0lyWjBGM1NVSkJaMGxSUVdWaE9YcEdRaTk1UlhoSFRuVm1NMVkwZDBwaFZFRk9RbWRyY1docmFVYzVkekJDUVZGelJrRkVRVllLVFZKTmQwVlJXVVJXVVZGRVJYZHdjbVJYU214amJUVnNaRWRXZWsxQ05GaEVWRWt5VFZSSmVVNUVRVE5OZWxsNlRVWnZXRVJVVFRKTlZFbDVUV3BCTXdwTmVsbDZUVVp2ZDBaVVJWUk5Ra1ZIUVRGVlJVRjRUVXRoTTFacFdsaEtkVnBZVW14amVrTkRRVk5KZDBSUldVcExiMXBKYUhaalRrRlJSVUpDVVVGRUNtZG5SVkJCUkVORFFWRnZRMmRuUlVKQlRHVmFMemhGTjJ4RlptMXpTRFIxUjJKTVZUTTJSSEZWV1hZck9IcHFVRXBVWTBJeldUazVZemxVWmxVM1JsTUtZV2d2YkM5amIweG9abmRpY2tsa1VVTkVWV3RFTjFFelMwUnlja3hpZHpGbFZUaENOVFZTTUdaUVRFdEZOM2wxWXk5UlNrUmFUR2M1VEZsc1JtbG5SUXBxUldwWE0xVmtZbXd3VDNwdVZGZ3pURFF4UzJwSUsyczNjQ3N4UWxKS1pVZHdPVU5xWW10TkswWjFiWGQxZVRaUmEwbEtSSEZwY1dSSlNtSXdTRUpWQ2tSMVVDdFpMeTlyTjBsbE5WZDVTM05hTDBscE1IbHlRakJvUkdaNFdHOXhSVkF5TkdacFJYZG1aa1pSTW5kTE5uQm1LMDl5WTNZeGVVaHJLM1F3V1VzS2N6WjNMMVkyTWt4emRVOWlTV1I2VERoTVYySmhhMkZFU21kc2NtVTJlR2RWZW1kaVRDOXNiSGd6VG5GRFlrOHZhemx2VHpSTkwxTjZibWM0Y1cxNVR3cHNhbUpJUkZWTFowNTJXR0kyTDBSTFZtWmFTa0owTUZSbGVtRnVlVlZ0Vm1KU1dUTkVTR3REUVhkRlFVRmhUV3BOUTBWM1JIZFpSRlpTTUZSQlVVZ3ZDa0pCVlhkQmQwVkNMM3BCVDBKblRsWklVVGhDUVdZNFJVSkJUVU5CV1ZsM1JGRlpTa3R2V2tsb2RtTk9RVkZGVEVKUlFVUm5aMFZDUVVSclZFNTFiVVlLUlZkdlIwaFpiMEl3VkVwamQzb3lOems1UmtoWVVVUlFLekZ3WW5wQ1dVNUpVMU41VkRFd1VtRnhXRFZGUkVWVmJqQmtiMGRxWlRCbmRWUnJOMUUyYWdwbWJETjRRWHB5VEdwSFFqaDVTSGN4ZVc4NU9VRmxWalJxTVhZck1uTnpVMVJQUTB4eWQwWmtVVXQ2Tm5nNVdVZHJUMjFtV1Zoc2NuWmhiM1V3U1ZCbUNrWjJabU5RWkRsUFNYRjFUVXh6Y21KRldsZERVVmhOVkhkS1pqRlBWV0UzYzJkMmVrUnFOV2RhYTBZNUszSldSVmxDVWs5YVdEbFdSbW80YnpRek9IZ0tWaXRhVEhZeU5tdGpSM1JYWkVKelMxVnJUMFUwUlRWT1VEbEJkbTFFYW5oclRFTmlWMUJxWlhOQ1NXdHRTVXhVYTNCcU1qWlNaek5XZERabFVIUmphUXBGVUhFemFHNXJlRVl3TlhaTmFWRk5ORUp4Y0VoTVZFRTJWMlIzU2tsYWJXbzBWRUZsV0U5UE1tbFhTMjQ0U1dSM05XWmlaVTExYjNSWlVXUkpXR3BSQ2pWellqZEtWRzUwVldoWlZHSkRiejBLTFMwdExTMUZUa1FnUTBWU1ZFbEdTVU5CVkVVdExTMHRMUW89CiAgc2VydmVyOiBodHRwczovL2FwaS5zaG9wLmRldi5pbnRlcm5hbC5leGFtcGxlCmFwaVZlcnNpb246IG5vZGVhZ2VudC5jb25maWcuZ2FyZGVuZXIuY2xvdWQvdjFhbHBoYTEKYm9vdHN0cmFwOiB7fQpjb250cm9sbGVyczoKICBvcGVyYXRpbmdTeXN0ZW1Db25maWc6CiAgICBrdWJlcm5ldGVzVmVyc2lvbjogIjEuMzMuNyIKICAgIHNlY3JldE5hbWU6IGdhcmRlbmVyLW5vZGUtYWdlbnQtZGItODlkMTgyODhhMTRhYmMxMgogIHRva2VuOgogICAgc3luY1BlcmlvZDogMTJoMG0wcwpraW5kOiBOb2RlQWdlbnRDb25maWd1cmF0aW9uCg==
          encoding: b64
      path: /var/lib/gardener-node-agent/config-v1.140.5.yaml
      permissions: 384
    - content:
        inline:
          data: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFDV1FObXozb3JrTyswcDN0NHF3VE8zWkVMeitLNXE4SEhTTU1ldzVsNU1PZHdlZ1JWNzA0dlBnRmlONzlPSVpoZ2VZWU9ybTRBZURuMERJVjFROHdrbmVGSi90Zmd5ZkFpVzdnTlorQkxIVUtKcTVRQVozTklGaGxjRG5Wb1ZqbXlkRWNqeXJmNU8wa2RERm1FYXdNMkZobEpPL2lFUVBJbjVaWUYveE12OUlHRFhhaExWV3dXSU1sc0JLU2NhQjVTdEp4YnhTamEwWm1zN1ZiSUZxK1lSZklQVHdFbkZLdzBNQzQza2RiS2FqdjFhSld0RzJaVGRxNFRYVkp1a1N1dnFmTmxETHg3U3M0eXhQazdwbVJHS1hkdk9DcE9TTGZVRnE0bUVGMWhtZVNNa3BSR1ptRFE5bjVxK2FZU0ppUnJXRDBKcEcwS3hwak1YNGRRU2xmb0Q=
          encoding: b64
      path: /var/lib/gardener-user-authorized-keys
      permissions: 420
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKaWQgZ2FyZGVuZXIgPi9kZXYvbnVsbCAyPiYxIHx8IHVzZXJhZGQgLS1jcmVhdGUtaG9tZSAtLXVzZXItZ3JvdXAgZ2FyZGVuZXIKaW5zdGFsbCAtZCAtbSA3MDAgLW8gZ2FyZGVuZXIgLWcgZ2FyZGVuZXIgL2hvbWUvZ2FyZGVuZXIvLnNzaAppbnN0YWxsIC1tIDYwMCAtbyBnYXJkZW5lciAtZyBnYXJkZW5lciAvdmFyL2xpYi9nYXJkZW5lci11c2VyLWF1dGhvcml6ZWQta2V5cyAvaG9tZS9nYXJkZW5lci8uc3NoL2F1dGhvcml6ZWRfa2V5cwpydWxlPS9ldGMvc3Vkb2Vycy5kLzk5LWdhcmRlbmVyLXVzZXIKWyAtZSAkcnVsZSBdIHx8ICh1bWFzayAyMjcgJiYgZWNobyAnZ2FyZGVuZXIgQUxMPShBTEwpIE5PUEFTU1dEOkFMTCcgPiRydWxlKQo=
          encoding: b64
      path: /var/lib/gardener-user/run.sh
      permissions: 493
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKd2hpbGUgOjsgZG8KICBpZiAhIHN5c3RlbWN0bCAtcSBpcy1lbmFibGVkIHNzaGQ7IHRoZW4KICAgIHN5c3RlbWN0bCB1bm1hc2sgc3NoZAogICAgc3lzdGVtY3RsIGVuYWJsZSBzc2hkIHx8IHN5c3RlbWN0bCBlbmFibGUgc3NoCiAgZmkKICBzeXN0ZW1jdGwgLXEgaXMtYWN0aXZlIHNzaGQgfHwgc3lzdGVtY3RsIHN0YXJ0IHNzaGQKICBzbGVlcCAxNQpkb25lCg==
          encoding: b64
      path: /var/lib/sshd-ensurer/run.sh
      permissions: 493
  purpose: provision
  type: gardenlinux
  units:
    - command: start
      content: |
        [Unit]
        Description=Install and bootstrap gardener-node-agent
        Requires=containerd.service
        Wants=network-online.target
        After=containerd.service network-online.target
        StartLimitIntervalSec=0
        [Service]
        Type=oneshot
        EnvironmentFile=/etc/environment
        ExecStart=/var/lib/gardener-node-agent/init.sh
        Restart=on-failure
        RestartSec=5
        StandardOutput=journal+console
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /var/lib/gardener-node-agent/init.sh
      name: gardener-node-init.service
    - content: |
        [Unit]
        Description=Let the user gardener log in
        After=sshd.service
        [Service]
        EnvironmentFile=/etc/environment
        ExecStart=/var/lib/gardener-user/run.sh
        Restart=on-failure
      enable: true
      name: gardener-user.service
    - content: |
        [Path]
        PathChanged=/var/lib/gardener-user-authorized-keys
        [Install]
        WantedBy=multi-user.target
      enable: true
      name: gardener-user.path
    - command: start
      content: |
        [Unit]
        Description=Keep sshd running
        DefaultDependencies=no
        [Service]
        ExecStart=/var/lib/sshd-ensurer/run.sh
        Restart=always
        RestartSec=5
        [Install]
        WantedBy=multi-user.target
      filePaths:
        - /var/lib/sshd-ensurer/run.sh
      name: sshd-ensurer.service
status:
  cloudConfig:
    secretRef:
      name: osc-result-gardener-node-agent-db-89d18288a14abc12-init
      namespace: shoot--dev--shop
  lastOperation:
    description: Done
    lastUpdateTime: "2026-12-25T08:06:51Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: OperatingSystemConfig
metadata:
  name: gardener-node-agent-db-89d18288a14abc12-original
  namespace: shoot--dev--shop
  generation: 1
  labels:
    provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: "true"
    shootwright/owner: stack
    worker.gardener.cloud/pool: db
  annotations:
    gardener.cloud/timestamp: "2026-12-25T08:06:51.341Z"
    shootwright/applied: '{"format":1,"gardenerVersion":"1.140.5","hashVersion":2,"key":"gardener-node-agent-db-89d18288a14abc12","shoot":{"metadata":{"name":"shop"},"spec":{"kubernetes":{"kubelet":{"kubeReserved":{"cpu":"80m","memory":"1Gi","pid":"20k"}},"version":"1.33.7"},"provider":{"type":"aws","workers":[{"cri":{"name":"containerd"},"machine":{"image":{"name":"gardenlinux","version":"1877.9.0"},"type":"r6i.2xlarge"},"name":"db","volume":{"size":"200Gi","type":"gp3"}}]}}},"storedKeys":{"2":"gardener-node-agent-db-89d18288a14abc12"}}'
    shootwright/spec-digest: 0060f4e05e7de879
  finalizers:
    - extensions.gardener.cloud/operatingsystemconfigs
spec:
  criConfig:
    cgroupDriver: systemd
    containerd:
      sandboxImage: registry.k8s.io/pause:3.10
    name: containerd
  files:
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKc2hvcHQgLXMgbnVsbGdsb2IKb3Vycz0vdmFyL2xpYi9jYS1jZXJ0aWZpY2F0ZXMtbG9jYWwKb3B0aW9ucz0oLS1mcmVzaCkKaWYgWyAtZSAvZXRjL2RlYmlhbl92ZXJzaW9uIF07IHRoZW4KICBta2RpciAtcCAkb3VycwogIGZvciBlbnRyeSBpbiAvdXNyL2xvY2FsL3NoYXJlL2NhLWNlcnRpZmljYXRlcy8qOyBkbyBjcCAtYWYgIiRlbnRyeSIgJG91cnM7IGRvbmUKICBvcHRpb25zKz0oLS1sb2NhbGNlcnRzZGlyICIkb3VycyIpCmVsaWYgZ3JlcCAtcXMgZmxhdGNhciAvZXRjL29zLXJlbGVhc2U7IHRoZW4KICBmb3IgZmlsZSBpbiAiJG91cnMiLyouY3J0OyBkbyBjcCAiJGZpbGUiICIvZXRjL3NzbC9jZXJ0cy8kKGJhc2VuYW1lICIkZmlsZSIgLmNydCkucGVtIjsgZG9uZQogIGV4ZWMgL3Vzci9zYmluL3VwZGF0ZS1jYS1jZXJ0aWZpY2F0ZXMKZmkKZXhlYyAvdXNyL3NiaW4vdXBkYXRlLWNhLWNlcnRpZmljYXRlcyAiJHtvcHRpb25zW0BdfSIK
          encoding: b64
      path: /var/lib/ssl/update-local-ca-certificates.sh
      permissions: 484
    - content:
        inline:
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMxekNDQWIrZ0F3SUJBZ0lRQWVhOXpGQi95RXhHTnVmM1Y0d0phVEFOQmdrcWhraUc5dzBCQVFzRkFEQVYKTVJNd0VRWURWUVFERXdwcmRXSmxjbTVsZEdWek1CNFhEVEkyTVRJeU5EQTNNell6TUZvWERUTTJNVEl5TWpBMwpNell6TUZvd0ZURVRNQkVHQTFVRUF4TUthM1ZpWlhKdVpYUmxjekNDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFECmdnRVBBRENDQVFvQ2dnRUJBTGVaLzhFN2xFZm1zSDR1R2JMVTM2RHFVWXYrOHpqUEpUY0IzWTk5YzlUZlU3RlMKYWgvbC9jb0xoZndicklkUUNEVWtEN1EzS0RyckxidzFlVThCNTVSMGZQTEtFN3l1Yy9RSkRaTGc5TFlsRmlnRQpqRWpXM1VkYmwwT3puVFgzTDQxS2pIK2s3cCsxQlJKZUdwOUNqYmtNK0Z1bXd1eTZRa0lKRHFpcWRJSmIwSEJVCkR1UCtZLy9rN0llNVd5S3NaL0lpMHlyQjBoRGZ4WG9xRVAyNGZpRXdmZkZRMndLNnBmK09yY3YxeUhrK3QwWUsKczZ3L1Y2MkxzdU9iSWR6TDhMV2Jha2FESmdscmU2eGdVemdiTC9sbHgzTnFDYk8vazlvTzRNL1N6bmc4cW15TwpsamJIRFVLZ052WGI2L0RLVmZaSkJ0MFRlemFueVVtVmJSWTNESGtDQXdFQUFhTWpNQ0V3RHdZRFZSMFRBUUgvCkJBVXdBd0VCL3pBT0JnTlZIUThCQWY4RUJBTUNBWVl3RFFZSktvWklodmNOQVFFTEJRQURnZ0VCQURrVE51bUYKRVdvR0hZb0IwVEpjd3oyNzk5RkhYUURQKzFwYnpCWU5JU1N5VDEwUmFxWDVFREVVbjBkb0dqZTBndVRrN1E2agpmbDN4QXpyTGpHQjh5SHcxeW85OUFlVjRqMXYrMnNzU1RPQ0xyd0ZkUUt6Nng5WUdrT21mWVhscnZhb3UwSVBmCkZ2ZmNQZDlPSXF1TUxzcmJFWldDUVhNVHdKZjFPVWE3c2d2ekRqNWdaa0Y5K3JWRVlCUk9aWDlWRmo4bzQzOHgKVitaTHYyNmtjR3RXZEJzS1VrT0U0RTVOUDlBdm1EanhrTENiV1BqZXNCSWttSUxUa3BqMjZSZzNWdDZlUHRjaQpFUHEzaG5reEYwNXZNaVFNNEJxcEhMVEE2V2R3SklabWo0VEFlWE9PMmlXS244SWR3NWZiZU11b3RZUWRJWGpRCjVzYjdKVG50VWhZVGJDbz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          encoding: b64
      path: /var/lib/ca-certificates-local/ROOTcerts.crt
      permissions: 420
    - content:
        inline:
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMxekNDQWIrZ0F3SUJBZ0lRQWVhOXpGQi95RXhHTnVmM1Y0d0phVEFOQmdrcWhraUc5dzBCQVFzRkFEQVYKTVJNd0VRWURWUVFERXdwcmRXSmxjbTVsZEdWek1CNFhEVEkyTVRJeU5EQTNNell6TUZvWERUTTJNVEl5TWpBMwpNell6TUZvd0ZURVRNQkVHQTFVRUF4TUthM1ZpWlhKdVpYUmxjekNDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFECmdnRVBBRENDQVFvQ2dnRUJBTGVaLzhFN2xFZm1zSDR1R2JMVTM2RHFVWXYrOHpqUEpUY0IzWTk5YzlUZlU3RlMKYWgvbC9jb0xoZndicklkUUNEVWtEN1EzS0RyckxidzFlVThCNTVSMGZQTEtFN3l1Yy9RSkRaTGc5TFlsRmlnRQpqRWpXM1VkYmwwT3puVFgzTDQxS2pIK2s3cCsxQlJKZUdwOUNqYmtNK0Z1bXd1eTZRa0lKRHFpcWRJSmIwSEJVCkR1UCtZLy9rN0llNVd5S3NaL0lpMHlyQjBoRGZ4WG9xRVAyNGZpRXdmZkZRMndLNnBmK09yY3YxeUhrK3QwWUsKczZ3L1Y2MkxzdU9iSWR6TDhMV2Jha2FESmdscmU2eGdVemdiTC9sbHgzTnFDYk8vazlvTzRNL1N6bmc4cW15TwpsamJIRFVLZ052WGI2L0RLVmZaSkJ0MFRlemFueVVtVmJSWTNESGtDQXdFQUFhTWpNQ0V3RHdZRFZSMFRBUUgvCkJBVXdBd0VCL3pBT0JnTlZIUThCQWY4RUJBTUNBWVl3RFFZSktvWklodmNOQVFFTEJRQURnZ0VCQURrVE51bUYKRVdvR0hZb0IwVEpjd3oyNzk5RkhYUURQKzFwYnpCWU5JU1N5VDEwUmFxWDVFREVVbjBkb0dqZTBndVRrN1E2agpmbDN4QXpyTGpHQjh5SHcxeW85OUFlVjRqMXYrMnNzU1RPQ0xyd0ZkUUt6Nng5WUdrT21mWVhscnZhb3UwSVBmCkZ2ZmNQZDlPSXF1TUxzcmJFWldDUVhNVHdKZjFPVWE3c2d2ekRqNWdaa0Y5K3JWRVlCUk9aWDlWRmo4bzQzOHgKVitaTHYyNmtjR3RXZEJzS1VrT0U0RTVOUDlBdm1EanhrTENiV1BqZXNCSWttSUxUa3BqMjZSZzNWdDZlUHRjaQpFUHEzaG5reEYwNXZNaVFNNEJxcEhMVEE2V2R3SklabWo0VEFlWE9PMmlXS244SWR3NWZiZU11b3RZUWRJWGpRCjVzYjdKVG50VWhZVGJDbz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          encoding: b64
      path: /etc/pki/trust/anchors/ROOTcerts.pem
      permissions: 420
    - content:
        inline:
          data: |
            /var/log/pods/*/*/*.log {
              daily
              rotate 14
              dateext
              dateformat -%Y%m%d-%s
              compress
              copytruncate
              missingok
              notifempty
            }
          encoding: ""
      path: /etc/systemd/containerd.conf
      permissions: 420
    - content:
        inline:
          data: |
            [Journal]
            MaxFileSec=24h
            MaxRetentionSec=14day
          encoding: ""
      path: /etc/systemd/journald.conf
      permissions: 420
    - content:
        inline:
          data: |
            fs.aio-max-nr = 262144
            fs.file-max = 20000000
            fs.inotify.max_user_instances = 8192
            fs.inotify.max_user_watches = 524288
            kernel.softlockup_all_cpu_backtrace = 1
            kernel.softlockup_panic = 1
            kernel/keys/root_maxbytes = 25000000
            kernel/keys/root_maxkeys = 1000000
            kernel/panic = 10
            kernel/panic_on_oops = 1
            net.core.netdev_max_backlog = 16384
            net.core.rmem_max = 16777216
            net.core.somaxconn = 32768
            net.core.wmem_max = 16777216
            net.ipv4.conf.all.forwarding = 1
            net.ipv4.conf.default.forwarding = 1
            net.ipv4.conf.default.log_martians = 1
            net.ipv4.ip_local_port_range = 32768 65535
            net.ipv4.tcp_max_syn_backlog = 8096
            net.ipv4.tcp_retries2 = 8
            net.ipv4.tcp_rmem = 4096 12582912 16777216
            net.ipv4.tcp_slow_start_after_idle = 0
            net.ipv4.tcp_tw_reuse = 1
            net.ipv4.tcp_wmem = 4096 12582912 16777216
            net.ipv6.conf.all.forwarding = 1
            net.ipv6.conf.default.forwarding = 1
            vm.max_map_count = 135217728
            vm.memory_failure_early_kill = 1
            vm/overcommit_memory = 1
            vm/panic_on_oom = 0
          encoding: ""
      path: /etc/sysctl.d/99-k8s-general.conf
      permissions: 420
    - content:
        inline:
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwVENDQWJtZ0F3SUJBZ0lRQWFRVGxaNmE0S3h0TWxmdXJXUmJhVEFOQmdrcWhraUc5dzBCQVFzRkFEQVMKTVJBd0RnWURWUVFERXdkcmRXSmxiR1YwTUI0WERUSTJNVEl5TkRBM016WXpNVm9YRFRNMk1USXlNakEzTXpZegpNVm93RWpFUU1BNEdBMVVFQXhNSGEzVmlaV3hsZERDQ0FTSXdEUVlKS29aSWh2Y05BUUVCQlFBRGdnRVBBRENDCkFRb0NnZ0VCQU1FVVI1dEFPUVVjWU1GaFpDb3pUSlFsQ1dIdHkydnpOZmFiWjNXb0hvZDJHRU9zUlA1eEpUMWQKTk51ZkxjRnNXaUdkU0kybms3Wmt1TTJkRFRYU053bTc3TTl0a0pFTmI5c21ZM0NFaGFCNmtpTVp3YVZMa0hUcQp4enFKV1NjTFBzQ3NFcHQ2aE1SUktMQmdqeE1pU3ZRT1E2N1A4Z0hOVnhiUURkR2FyWTk0eHZaMmthdm9zSDhiCmtBR3ZUUE9JeEI1bnVYcklvbXNRNUJHWUhLR1VhR0puL3M4MzljZHhXTnhRanR4aTdTVVFwS1VZdnd4cHBmSkkKQUpEaXZ3RjhsbWNrRGxEV3N2ajdJeHFkUHpYalpRYituMlpWdXg1Vk1OcER0cWY3QUR0WlRVaGxDb2NpdnpiagpDWHVqbFNLc0xMZnR1NkdHLzcyQlVDSzNXY1JWQ0k4Q0F3RUFBYU1qTUNFd0R3WURWUjBUQVFIL0JBVXdBd0VCCi96QU9CZ05WSFE4QkFmOEVCQU1DQVlZd0RRWUpLb1pJaHZjTkFRRUxCUUFEZ2dFQkFBQmdrMElBY2haeUhWM1EKRU5UMWZXMmJGZ2hucUpJOSswTjZ2SHZqT2JMcnduMGNmNWpZYXZSRklVcUhJblVuelFiZmQ4Yng1WnNlSnZBYgpsU2lhWSt1N3crTWViK3lhM21Fejdyc0FoYms2SlBRRVJxR1Y2QjIxeTVkai9WTlhVdFFlckpXQkxBUC9XNnNKCkEzTjhybU4zelE0eHNSUVJrRFRPQVhTUU9xRkdWcW9kR3JuRWVMRkVaM0trcGoxZkxFMzZ1WFpvcVZTbjBGVFYKOEI4K3FZcFJqOG5yazhUcEcvNUY1akZkSm0waE5pcXNXVCtuQlpYdXkyNk5tUytVd09WejJDaEhwaUdUS1RocgpreHlzQnJ4S1RydGlzSlRoSGtnd0RHaFcwdFFha3BiR0tqRGJ5M202NzQ4QkNCZ2NWYVU4cTYrN3E1YzVVTWlDCityR2ZhYUE9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          encoding: b64
      path: /var/lib/kubelet/ca.crt
      permissions: 420
    - content:
        inline:
          data: YXBpVmVyc2lvbjoga3ViZWxldC5jb25maWcuazhzLmlvL3YxYmV0YTEKYXV0aGVudGljYXRpb246CiAgYW5vbnltb3VzOgogICAgZW5hYmxlZDogZmFsc2UKICB3ZWJob29rOgogICAgY2FjaGVUVEw6IDJtMHMKICAgIGVuYWJsZWQ6IHRydWUKICB4NTA5OgogICAgY2xpZW50Q0FGaWxlOiAvdmFyL2xpYi9rdWJlbGV0L2NhLmNydAphdXRob3JpemF0aW9uOgogIG1vZGU6IFdlYmhvb2sKICB3ZWJob29rOgogICAgY2FjaGVBdXRob3JpemVkVFRMOiA1bTBzCiAgICBjYWNoZVVuYXV0aG9yaXplZFRUTDogMzBzCmNncm91cERyaXZlcjogc3lzdGVtZApjZ3JvdXBSb290OiAvCmNncm91cHNQZXJRT1M6IHRydWUKY2x1c3RlckROUzoKLSAiMTAwLjY0LjAuMTAiCmNsdXN0ZXJEb21haW46IGNsdXN0ZXIubG9jYWwKY29udGFpbmVyTG9nTWF4U2l6ZTogMTAwTWkKY3B1Q0ZTUXVvdGE6IHRydWUKY3B1TWFuYWdlclBvbGljeTogbm9uZQpjcHVNYW5hZ2VyUmVjb25jaWxlUGVyaW9kOiAxMHMKZW5hYmxlQ29udHJvbGxlckF0dGFjaERldGFjaDogdHJ1ZQplbmFibGVEZWJ1Z2dpbmdIYW5kbGVyczogdHJ1ZQplbmFibGVTZXJ2ZXI6IHRydWUKZW5mb3JjZU5vZGVBbGxvY2F0YWJsZToKLSBwb2RzCmV2ZW50QnVyc3Q6IDUwCmV2ZW50UmVjb3JkUVBTOiA1MApldmljdGlvbkhhcmQ6CiAgaW1hZ2Vmcy5hdmFpbGFibGU6IDUlCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiA1JQogIG1lbW9yeS5hdmFpbGFibGU6IDEwME1pCiAgbm9kZWZzLmF2YWlsYWJsZTogNSUKICBub2RlZnMuaW5vZGVzRnJlZTogNSUKZXZpY3Rpb25NYXhQb2RHcmFjZVBlcmlvZDogOTAKZXZpY3Rpb25NaW5pbXVtUmVjbGFpbToKICBpbWFnZWZzLmF2YWlsYWJsZTogME1pCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiAwTWkKICBtZW1vcnkuYXZhaWxhYmxlOiAwTWkKICBub2RlZnMuYXZhaWxhYmxlOiAwTWkKICBub2RlZnMuaW5vZGVzRnJlZTogME1pCmV2aWN0aW9uUHJlc3N1cmVUcmFuc2l0aW9uUGVyaW9kOiA0bTBzCmV2aWN0aW9uU29mdDoKICBpbWFnZWZzLmF2YWlsYWJsZTogMTAlCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiAxMCUKICBtZW1vcnkuYXZhaWxhYmxlOiAyMDBNaQogIG5vZGVmcy5hdmFpbGFibGU6IDEwJQogIG5vZGVmcy5pbm9kZXNGcmVlOiAxMCUKZXZpY3Rpb25Tb2Z0R3JhY2VQZXJpb2Q6CiAgaW1hZ2Vmcy5hdmFpbGFibGU6IDFtMzBzCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiAxbTMwcwogIG1lbW9yeS5hdmFpbGFibGU6IDFtMzBzCiAgbm9kZWZzLmF2YWlsYWJsZTogMW0zMHMKICBub2RlZnMuaW5vZGVzRnJlZTogMW0zMHMKZmFpbFN3YXBPbjogdHJ1ZQpmaWxlQ2hlY2tGcmVxdWVuY3k6IDIwcwpoYWlycGluTW9kZTogcHJvbWlzY3VvdXMtYnJpZGdlCmh0dHBDaGVja0ZyZXF1ZW5jeTogMjBzCmltYWdlR0NIaWdoVGhyZXNob2xkUGVyY2VudDogNTAKaW1hZ2VHQ0xvd1RocmVzaG9sZFBlcmNlbnQ6IDQwCmltYWdlTWF4aW11bUdDQWdlOiAwcwppbWFnZU1pbmltdW1HQ0FnZTogMm0wcwpraW5kOiBLdWJlbGV0Q29uZmlndXJhdGlvbgprdWJlQVBJQnVyc3Q6IDUwCmt1YmVBUElRUFM6IDUwCmt1YmVSZXNlcnZlZDoKICBjcHU6IDgwbQogIG1lbW9yeTogMUdpCiAgcGlkOiAyMGsKbWF4T3BlbkZpbGVzOiAxMDAwMDAwCm1heFBvZHM6IDExMApwcm90ZWN0S2VybmVsRGVmYXVsdHM6IHRydWUKcmVnaXN0ZXJXaXRoVGFpbnRzOgotIGVmZmVjdDogTm9TY2hlZHVsZQogIGtleTogZXhhbXBsZS5jb20vdGllcgogIHZhbHVlOiBkYXRhYmFzZQotIGVmZmVjdDogTm9TY2hlZHVsZQogIGtleTogbm9kZS5nYXJkZW5lci5jbG91ZC9jcml0aWNhbC1jb21wb25lbnRzLW5vdC1yZWFkeQpyZXNvbHZDb25mOiAvZXRjL3Jlc29sdi5jb25mCnJvdGF0ZUNlcnRpZmljYXRlczogdHJ1ZQpydW50aW1lUmVxdWVzdFRpbWVvdXQ6IDJtMHMKc2VyaWFsaXplSW1hZ2VQdWxsczogdHJ1ZQpzZXJ2ZXJUTFNCb290c3RyYXA6IHRydWUKc3RyZWFtaW5nQ29ubmVjdGlvbklkbGVUaW1lb3V0OiA1bTBzCnN5bmNGcmVxdWVuY3k6IDFtMHMKdGxzQ2lwaGVyU3VpdGVzOgotIFRMU19FQ0RIRV9SU0FfV0lUSF9BRVNfMTI4X0dDTV9TSEEyNTYKLSBUTFNfRUNESEVfUlNBX1dJVEhfQUVTXzI1Nl9HQ01fU0hBMzg0Ci0gVExTX0FFU18xMjhfR0NNX1NIQTI1NgotIFRMU19BRVNfMjU2X0dDTV9TSEEzODQKLSBUTFNfRUNESEVfRUNEU0FfV0lUSF9BRVNfMTI4X0dDTV9TSEEyNTYKLSBUTFNfRUNESEVfRUNEU0FfV0lUSF9BRVNfMjU2X0dDTV9TSEEzODQKLSBUTFNfQ0hBQ0hBMjBfUE9MWTEzMDVfU0hBMjU2Ci0gVExTX0VDREhFX0VDRFNBX1dJVEhfQ0hBQ0hBMjBfUE9MWTEzMDUKLSBUTFNfRUNESEVfUlNBX1dJVEhfQ0hBQ0hBMjBfUE9MWTEzMDUKdm9sdW1lUGx1Z2luRGlyOiAvdmFyL2xpYi9rdWJlbGV0L3ZvbHVtZXBsdWdpbnMKdm9sdW1lU3RhdHNBZ2dQZXJpb2Q6IDFtMHMK
          encoding: b64
      path: /var/lib/kubelet/config/kubelet
      permissions: 384
    - content:
        imageRef:
          filePathInImage: /kubelet
          image: europe-docker.pkg.dev/gardener-project/releases/hyperkube:v1.33.7
      path: /opt/bin/kubelet
      permissions: 493
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKd2hpbGUgOjsgZG8KICBpZiAhIHN5c3RlbWN0bCAtcSBpcy1lbmFibGVkIHNzaGQ7IHRoZW4KICAgIHN5c3RlbWN0bCB1bm1hc2sgc3NoZAogICAgc3lzdGVtY3RsIGVuYWJsZSBzc2hkIHx8IHN5c3RlbWN0bCBlbmFibGUgc3NoCiAgZmkKICBzeXN0ZW1jdGwgLXEgaXMtYWN0aXZlIHNzaGQgfHwgc3lzdGVtY3RsIHN0YXJ0IHNzaGQKICBzbGVlcCAxNQpkb25lCg==
          encoding: b64
      path: /var/lib/sshd-ensurer/run.sh
      permissions: 493
    - content:
        inline:
          data: YXBpU2VydmVyOgogIGNhQnVuZGxlOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU1VNeGVrTkRRV0lyWjBGM1NVSkJaMGxSUVdWaE9YcEdRaTk1UlhoSFRuVm1NMVkwZDBwaFZFRk9RbWRyY1docmFVYzVkekJDUVZGelJrRkVRVllLVFZKTmQwVlJXVVJXVVZGRVJYZHdjbVJYU214amJUVnNaRWRXZWsxQ05GaEVWRWt5VFZSSmVVNUVRVE5OZWxsNlRVWnZXRVJVVFRKTlZFbDVUV3BCTXdwTmVsbDZUVVp2ZDBaVVJWUk5Ra1ZIUVRGVlJVRjRUVXRoTTFacFdsaEtkVnBZVW14amVrTkRRVk5KZDBSUldVcExiMXBKYUhaalRrRlJSVUpDVVVGRUNtZG5SVkJCUkVORFFWRnZRMmRuUlVKQlRHVmFMemhGTjJ4RlptMXpTRFIxUjJKTVZUTTJSSEZWV1hZck9IcHFVRXBVWTBJeldUazVZemxVWmxVM1JsTUtZV2d2YkM5amIweG9abmRpY2tsa1VVTkVWV3RFTjFFelMwUnlja3hpZHpGbFZUaENOVFZTTUdaUVRFdEZOM2wxWXk5UlNrUmFUR2M1VEZsc1JtbG5SUXBxUldwWE0xVmtZbXd3VDNwdVZGZ3pURFF4UzJwSUsyczNjQ3N4UWxKS1pVZHdPVU5xWW10TkswWjFiWGQxZVRaUmEwbEtSSEZwY1dSSlNtSXdTRUpWQ2tSMVVDdFpMeTlyTjBsbE5WZDVTM05hTDBscE1IbHlRakJvUkdaNFdHOXhSVkF5TkdacFJYZG1aa1pSTW5kTE5uQm1LMDl5WTNZeGVVaHJLM1F3V1VzS2N6WjNMMVkyTWt4emRVOWlTV1I2VERoTVYySmhhMkZFU21kc2NtVTJlR2RWZW1kaVRDOXNiSGd6VG5GRFlrOHZhemx2VHpSTkwxTjZibWM0Y1cxNVR3cHNhbUpJUkZWTFowNTJXR0kyTDBSTFZtWmFTa0owTUZSbGVtRnVlVlZ0Vm1KU1dUTkVTR3REUVhkRlFVRmhUV3BOUTBWM1JIZFpSRlpTTUZSQlVVZ3ZDa0pCVlhkQmQwVkNMM3BCVDBKblRsWklVVGhDUVdZNFJVSkJUVU5CV1ZsM1JGRlpTa3R2V2tsb2RtTk9RVkZGVEVKUlFVUm5aMFZDUVVSclZFNTFiVVlLUlZkdlIwaFpiMEl3VkVwamQzb3lOems1UmtoWVVVUlFLekZ3WW5wQ1dVNUpVMU41VkRFd1VtRnhXRFZGUkVWVmJqQmtiMGRxWlRCbmRWUnJOMUUyYWdwbWJETjRRWHB5VEdwSFFqaDVTSGN4ZVc4NU9VRmxWalJxTVhZck1uTnpVMVJQUTB4eWQwWmtVVXQ2Tm5nNVdVZHJUMjFtV1Zoc2NuWmhiM1V3U1ZCbUNrWjJabU5RWkRsUFNYRjFUVXh6Y21KRldsZERVVmhOVkhkS1pqRlBWV0UzYzJkMmVrUnFOV2RhYTBZNUszSldSVmxDVWs5YVdEbFdSbW80YnpRek9IZ0tWaXRhVEhZeU5tdGpSM1JYWkVKelMxVnJUMFUwUlRWT1VEbEJkbTFFYW5oclRFTmlWMUJxWlhOQ1NXdHRTVXhVYTNCcU1qWlNaek5XZERabFVIUmphUXBGVUhFemFHNXJlRVl3TlhaTmFWRk5ORUp4Y0VoTVZFRTJWMlIzU2tsYWJXbzBWRUZsV0U5UE1tbFhTMjQ0U1dSM05XWmlaVTExYjNSWlVXUkpXR3BSQ2pWellqZEtWRzUwVldoWlZHSkRiejBLTFMwdExTMUZUa1FnUTBWU1ZFbEdTVU5CVkVVdExTMHRMUW89CiAgc2VydmVyOiBodHRwczovL2FwaS5zaG9wLmRldi5pbnRlcm5hbC5leGFtcGxlCmFwaVZlcnNpb246IG5vZGVhZ2VudC5jb25maWcuZ2FyZGVuZXIuY2xvdWQvdjFhbHBoYTEKY29udHJvbGxlcnM6CiAgb3BlcmF0aW5nU3lzdGVtQ29uZmlnOgogICAga3ViZXJuZXRlc1ZlcnNpb246ICIxLjMzLjciCiAgICBzZWNyZXROYW1lOiBnYXJkZW5lci1ub2RlLWFnZW50LWRiLTg5ZDE4Mjg4YTE0YWJjMTIKICB0b2tlbjoKICAgIHN5bmNQZXJpb2Q6IDEyaDBtMHMKa2luZDogTm9kZUFnZW50Q29uZmlndXJhdGlvbgo=
          encoding: b64
      path: /var/lib/gardener-node-agent/config-v1.140.5.yaml
      permissions: 384
    - content:
        imageRef:
          filePathInImage: /gardener-node-agent
          image: europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.140.5
      path: /opt/bin/gardener-node-agent
      permissions: 493
    - content:
        inline:
          data: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFDV1FObXozb3JrTyswcDN0NHF3VE8zWkVMeitLNXE4SEhTTU1ldzVsNU1PZHdlZ1JWNzA0dlBnRmlONzlPSVpoZ2VZWU9ybTRBZURuMERJVjFROHdrbmVGSi90Zmd5ZkFpVzdnTlorQkxIVUtKcTVRQVozTklGaGxjRG5Wb1ZqbXlkRWNqeXJmNU8wa2RERm1FYXdNMkZobEpPL2lFUVBJbjVaWUYveE12OUlHRFhhaExWV3dXSU1sc0JLU2NhQjVTdEp4YnhTamEwWm1zN1ZiSUZxK1lSZklQVHdFbkZLdzBNQzQza2RiS2FqdjFhSld0RzJaVGRxNFRYVkp1a1N1dnFmTmxETHg3U3M0eXhQazdwbVJHS1hkdk9DcE9TTGZVRnE0bUVGMWhtZVNNa3BSR1ptRFE5bjVxK2FZU0ppUnJXRDBKcEcwS3hwak1YNGRRU2xmb0Q=
          encoding: b64
      path: /var/lib/gardener-user-authorized-keys
      permissions: 420
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKaWQgZ2FyZGVuZXIgPi9kZXYvbnVsbCAyPiYxIHx8IHVzZXJhZGQgLS1jcmVhdGUtaG9tZSAtLXVzZXItZ3JvdXAgZ2FyZGVuZXIKaW5zdGFsbCAtZCAtbSA3MDAgLW8gZ2FyZGVuZXIgLWcgZ2FyZGVuZXIgL2hvbWUvZ2FyZGVuZXIvLnNzaAppbnN0YWxsIC1tIDYwMCAtbyBnYXJkZW5lciAtZyBnYXJkZW5lciAvdmFyL2xpYi9nYXJkZW5lci11c2VyLWF1dGhvcml6ZWQta2V5cyAvaG9tZS9nYXJkZW5lci8uc3NoL2F1dGhvcml6ZWRfa2V5cwpydWxlPS9ldGMvc3Vkb2Vycy5kLzk5LWdhcmRlbmVyLXVzZXIKWyAtZSAkcnVsZSBdIHx8ICh1bWFzayAyMjcgJiYgZWNobyAnZ2FyZGVuZXIgQUxMPShBTEwpIE5PUEFTU1dEOkFMTCcgPiRydWxlKQo=
          encoding: b64
      path: /var/lib/gardener-user/run.sh
      permissions: 493
  purpose: reconcile
  type: gardenlinux
  units:
    - command: start
      content: |
        [Unit]
        Description=Add the cluster's certificate authorities to the trust store
        DefaultDependencies=no
        Wants=systemd-tmpfiles-setup.service clean-ca-certificates.service
        After=systemd-tmpfiles-setup.service clean-ca-certificates.service
        Before=sysinit.target kubelet.service
        ConditionPathIsReadWrite=/etc/ssl/certs
        ConditionPathIsReadWrite=/var/lib/ca-certificates-local
        [Service]
        Type=oneshot
        ExecStart=/var/lib/ssl/update-local-ca-certificates.sh
        [Install]
        WantedBy=multi-user.target
      filePaths:
        - /var/lib/ssl/update-local-ca-certificates.sh
        - /var/lib/ca-certificates-local/ROOTcerts.crt
        - /etc/pki/trust/anchors/ROOTcerts.pem
      name: updatecacerts.service
    - content: |
        [Unit]
        Description=Rotate the logs of containers
        [Service]
        ExecStart=/usr/sbin/logrotate --state /var/lib/containerd-logrotate.status /etc/systemd/containerd.conf
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /etc/systemd/containerd.conf
      name: containerd-logrotate.service
    - command: start
      content: |
        [Unit]
        Description=Schedule the rotation of container logs
        [Timer]
        OnCalendar=*:0/10
        Persistent=true
        [Install]
        WantedBy=multi-user.target
      enable: true
      name: containerd-logrotate.timer
    - filePaths:
        - /var/lib/ca-certificates-local/ROOTcerts.crt
      name: containerd.service
    - command: restart
      enable: true
      filePaths:
        - /etc/sysctl.d/99-k8s-general.conf
      name: systemd-sysctl.service
    - command: start
      content: |
        [Unit]
        Description=Kubernetes kubelet
        After=containerd.service
        [Service]
        EnvironmentFile=/etc/environment
        EnvironmentFile=-/var/lib/kubelet/extra_args
        Environment=HTTP2_READ_IDLE_TIMEOUT_SECONDS=25
        Environment=HTTP2_PING_TIMEOUT_SECONDS=12
        ExecStart=/opt/bin/kubelet \
            --bootstrap-kubeconfig=/var/lib/kubelet/kubeconfig-bootstrap \
            --config=/var/lib/kubelet/config/kubelet \
            --kubeconfig=/var/lib/kubelet/kubeconfig-real \
            --node-labels=worker.gardener.cloud/kubernetes-version=1.33.7 \
            --node-labels=example.com/tier=database \
            --node-labels=kubernetes.io/arch=amd64 \
            --node-labels=networking.gardener.cloud/node-local-dns-enabled=false \
            --node-labels=node.kubernetes.io/role=node \
            --node-labels=worker.garden.sapcloud.io/group=db \
            --node-labels=worker.gardener.cloud/cri-name=containerd \
            --node-labels=worker.gardener.cloud/gardener-node-agent-secret-name=gardener-node-agent-db-89d18288a14abc12 \
            --node-labels=worker.gardener.cloud/pool=db \
            --node-labels=worker.gardener.cloud/system-components=true \
            --container-runtime-endpoint=unix:///run/containerd/containerd.sock \
            --runtime-cgroups=/system.slice/containerd.service \
            --v=2 $KUBELET_EXTRA_ARGS
        Restart=always
        RestartSec=5
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /var/lib/kubelet/ca.crt
        - /var/lib/kubelet/config/kubelet
        - /opt/bin/kubelet
        - /var/lib/ca-certificates-local/ROOTcerts.crt
      name: kubelet.service
    - command: start
      content: |
        [Unit]
        Description=Keep sshd running
        DefaultDependencies=no
        [Service]
        ExecStart=/var/lib/sshd-ensurer/run.sh
        Restart=always
        RestartSec=5
        [Install]
        WantedBy=multi-user.target
      filePaths:
        - /var/lib/sshd-ensurer/run.sh
      name: sshd-ensurer.service
    - content: |
        [Unit]
        Description=Apply this node's configuration
        After=network-online.target
        [Service]
        ExecStart=/opt/bin/gardener-node-agent --config-dir=/var/lib/gardener-node-agent
        LimitMEMLOCK=infinity
        Restart=always
        RestartSec=5
        StandardOutput=journal+console
        StandardError=journal
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /var/lib/gardener-node-agent/config-v1.140.5.yaml
        - /opt/bin/gardener-node-agent
      name: gardener-node-agent.service
    - content: |
        [Unit]
        Description=Let the user gardener log in
        After=sshd.service
        [Service]
        EnvironmentFile=/etc/environment
        ExecStart=/var/lib/gardener-user/run.sh
        Restart=on-failure
      enable: true
      name: gardener-user.service
    - content: |
        [Path]
        PathChanged=/var/lib/gardener-user-authorized-keys
        [Install]
        WantedBy=multi-user.target
      enable: true
      name: gardener-user.path
status:
  extensionFiles:
    - content:
        inline:
          data: |
            #!/bin/sh
            true
          encoding: ""
      path: /opt/bin/stand-in-os-tuning.sh
      permissions: 493
  extensionUnits:
    - command: start
      content: |
        [Service]
        Type=oneshot
        ExecStart=/opt/bin/stand-in-os-tuning.sh

        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /opt/bin/stand-in-os-tuning.sh
      name: stand-in-os-tuning.service
  lastOperation:
    description: Done
    lastUpdateTime: "2026-12-25T08:06:51Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: OperatingSystemConfig
metadata:
  name: gardener-node-agent-web-2169bb6e2269489d-init
  namespace: shoot--dev--shop
  generation: 1
  labels:
    provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: "true"
    shootwright/owner: stack
    worker.gardener.cloud/pool: web
  annotations:
    gardener.cloud/timestamp: "2026-12-25T08:06:51.365Z"
    shootwright/applied: '{"format":1,"gardenerVersion":"1.140.5","hashVersion":2,"key":"gardener-node-agent-web-2169bb6e2269489d","shoot":{"metadata":{"name":"shop"},"spec":{"kubernetes":{"version":"1.33.7"},"provider":{"type":"aws","workers":[{"cri":{"name":"containerd"},"kubernetes":{"kubelet":{"kubeReserved":{"cpu":"80m","memory":"1Gi","pid":"20k"}}},"machine":{"image":{"name":"gardenlinux","version":"1877.9.0"},"type":"m6i.xlarge"},"name":"web","volume":{"size":"50Gi","type":"gp3"}}]}}},"storedKeys":{"2":"gardener-node-agent-web-2169bb6e2269489d"}}'
    shootwright/spec-digest: 170a62bdea414d5e
  finalizers:
    - extensions.gardener.cloud/operatingsystemconfigs
spec:
  criConfig:
    name: containerd
  files:
    - content:
        inline:
          data: <<BOOTSTRAP_TOKEN>>
          encoding: ""
        transmitUnencoded: true
      path: /var/lib/gardener-node-agent/credentials/bootstrap-token
      permissions: 416
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKaW1hZ2U9J2V1cm9wZS1kb2NrZXIucGtnLmRldi9nYXJkZW5lci1wcm9qZWN0L3JlbGVhc2VzL2dhcmRlbmVyL25vZGUtYWdlbnQ6djEuMTQwLjUnCnB1bGw9KGltYWdlcyBwdWxsIC0taG9zdHMtZGlyIC9ldGMvY29udGFpbmVyZC9jZXJ0cy5kKQpbWyAkKGN0ciAtLXZlcnNpb24pID1+IFwgdj8xXC5bMC05XStcLiBdXSB8fCBwdWxsKz0oLS1za2lwLW1ldGFkYXRhKQpjdHIgIiR7cHVsbFtAXX0iICIkaW1hZ2UiCnJvb3Q9JChta3RlbXAgLWQpCnJlbGVhc2UoKSB7IGN0ciBpbWFnZXMgdW5tb3VudCAiJHJvb3QiICYmIHJtIC1kZiAiJHJvb3QiOyB9CnRyYXAgcmVsZWFzZSBFWElUCmN0ciBpbWFnZXMgbW91bnQgIiRpbWFnZSIgIiRyb290IgpiaW5hcnk9JHJvb3QvZ2FyZGVuZXItbm9kZS1hZ2VudApbIC1lICIkYmluYXJ5IiBdIHx8IGJpbmFyeT0kcm9vdC9rby1hcHAvZ2FyZGVuZXItbm9kZS1hZ2VudAppbnN0YWxsIC1EIC1tIDc1NSAiJGJpbmFyeSIgL29wdC9iaW4vZ2FyZGVuZXItbm9kZS1hZ2VudAp0cmFwIC0gRVhJVApyZWxlYXNlIHx8IHRydWUKZXhlYyAvb3B0L2Jpbi9nYXJkZW5lci1ub2RlLWFnZW50IGJvb3RzdHJhcCAtLWNvbmZpZy1kaXI9L3Zhci9saWIvZ2FyZGVuZXItbm9kZS1hZ2VudAo=
          encoding: b64
      path: /var/lib/gardener-node-agent/init.sh
      permissions: 493
    - content:
        inline:
          data: <<MACHINE_NAME>>
          encoding: ""
        transmitUnencoded: true
      path: /var/lib/gardener-node-agent/machine-name
      permissions: 416
    - content:
        inline:
          data: YXBpU2VydmVyOgogIGNhQnVuZGxlOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU1VNeGVrTkRRV0lyWjBGM1NVSkJaMGxSUVdWaE9YcEdRaTk1UlhoSFRuVm1NMVkwZDBwaFZFRk9RbWRyY1docmFVYzVkekJDUVZGelJrRkVRVllLVFZKTmQwVlJXVVJXVVZGRVJYZHdjbVJYU214amJUVnNaRWRXZWsxQ05GaEVWRWt5VFZSSmVVNUVRVE5OZWxsNlRVWnZXRVJVVFRKTlZFbDVUV3BCTXdwTmVsbDZUVVp2ZDBaVVJWUk5Ra1ZIUVRGVlJVRjRUVXRoTTFacFdsaEtkVnBZVW14amVrTkRRVk5KZDBSUldVcExiMXBKYUhaalRrRlJSVUpDVVVGRUNtZG5SVkJCUkVORFFWRnZRMmRuUlVKQlRHVmFMemhGTjJ4RlptMXpTRFIxUjJKTVZUTTJSSEZWV1hZck9IcHFVRXBVWTBJeldUazVZemxVWmxVM1JsTUtZV2d2YkM5amIweG9abmRpY2tsa1VVTkVWV3RFTjFFelMwUnlja3hpZHpGbFZUaENOVFZTTUdaUVRFdEZOM2wxWXk5UlNrUmFUR2M1VEZsc1JtbG5SUXBxUldwWE0xVmtZbXd3VDNwdVZGZ3pURFF4UzJwSUsyczNjQ3N4UWxKS1pVZHdPVU5xWW10TkswWjFiWGQxZVRaUmEwbEtSSEZwY1dSSlNtSXdTRUpWQ2tSMVVDdFpMeTlyTjBsbE5WZDVTM05hTDBscE1IbHlRakJvUkdaNFdHOXhSVkF5TkdacFJYZG1aa1pSTW5kTE5uQm1LMDl5WTNZeGVVaHJLM1F3V1VzS2N6WjNMMVkyTWt4emRVOWlTV1I2VERoTVYySmhhMkZFU21kc2NtVTJlR2RWZW1kaVRDOXNiSGd6VG5GRFlrOHZhemx2VHpSTkwxTjZibWM0Y1cxNVR3cHNhbUpJUkZWTFowNTJXR0kyTDBSTFZtWmFTa0owTUZSbGVtRnVlVlZ0Vm1KU1dUTkVTR3REUVhkRlFVRmhUV3BOUTBWM1JIZFpSRlpTTUZSQlVVZ3ZDa0pCVlhkQmQwVkNMM3BCVDBKblRsWklVVGhDUVdZNFJVSkJUVU5CV1ZsM1JGRlpTa3R2V2tsb2RtTk9RVkZGVEVKUlFVUm5aMFZDUVVSclZFNTFiVVlLUlZkdlIwaFpiMEl3VkVwamQzb3lOems1UmtoWVVVUlFLekZ3WW5wQ1dVNUpVMU41VkRFd1VtRnhXRFZGUkVWVmJqQmtiMGRxWlRCbmRWUnJOMUUyYWdwbWJETjRRWHB5VEdwSFFqaDVTSGN4ZVc4NU9VRmxWalJxTVhZck1uTnpVMVJQUTB4eWQwWmtVVXQ2Tm5nNVdVZHJUMjFtV1Zoc2NuWmhiM1V3U1ZCbUNrWjJabU5RWkRsUFNYRjFUVXh6Y21KRldsZERVVmhOVkhkS1pqRlBWV0UzYzJkMmVrUnFOV2RhYTBZNUszSldSVmxDVWs5YVdEbFdSbW80YnpRek9IZ0tWaXRhVEhZeU5tdGpSM1JYWkVKelMxVnJUMFUwUlRWT1VEbEJkbTFFYW5oclRFTmlWMUJxWlhOQ1NXdHRTVXhVYTNCcU1qWlNaek5XZERabFVIUmphUXBGVUhFemFHNXJlRVl3TlhaTmFWRk5ORUp4Y0VoTVZFRTJWMlIzU2tsYWJXbzBWRUZsV0U5UE1tbFhTMjQ0U1dSM05XWmlaVTExYjNSWlVXUkpXR3BSQ2pWellqZEtWRzUwVldoWlZHSkRiejBLTFMwdExTMUZUa1FnUTBWU1ZFbEdTVU5CVkVVdExTMHRMUW89CiAgc2VydmVyOiBodHRwczovL2FwaS5zaG9wLmRldi5pbnRlcm5hbC5leGFtcGxlCmFwaVZlcnNpb246IG5vZGVhZ2VudC5jb25maWcuZ2FyZGVuZXIuY2xvdWQvdjFhbHBoYTEKYm9vdHN0cmFwOiB7fQpjb250cm9sbGVyczoKICBvcGVyYXRpbmdTeXN0ZW1Db25maWc6CiAgICBrdWJlcm5ldGVzVmVyc2lvbjogIjEuMzMuNyIKICAgIHNlY3JldE5hbWU6IGdhcmRlbmVyLW5vZGUtYWdlbnQtd2ViLTIxNjliYjZlMjI2OTQ4OWQKICB0b2tlbjoKICAgIHN5bmNQZXJpb2Q6IDEyaDBtMHMKa2luZDogTm9kZUFnZW50Q29uZmlndXJhdGlvbgo=
          encoding: b64
      path: /var/lib/gardener-node-agent/config-v1.140.5.yaml
      permissions: 384
    - content:
        inline:
          data: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFDV1FObXozb3JrTyswcDN0NHF3VE8zWkVMeitLNXE4SEhTTU1ldzVsNU1PZHdlZ1JWNzA0dlBnRmlONzlPSVpoZ2VZWU9ybTRBZURuMERJVjFROHdrbmVGSi90Zmd5ZkFpVzdnTlorQkxIVUtKcTVRQVozTklGaGxjRG5Wb1ZqbXlkRWNqeXJmNU8wa2RERm1FYXdNMkZobEpPL2lFUVBJbjVaWUYveE12OUlHRFhhaExWV3dXSU1sc0JLU2NhQjVTdEp4YnhTamEwWm1zN1ZiSUZxK1lSZklQVHdFbkZLdzBNQzQza2RiS2FqdjFhSld0RzJaVGRxNFRYVkp1a1N1dnFmTmxETHg3U3M0eXhQazdwbVJHS1hkdk9DcE9TTGZVRnE0bUVGMWhtZVNNa3BSR1ptRFE5bjVxK2FZU0ppUnJXRDBKcEcwS3hwak1YNGRRU2xmb0Q=
          encoding: b64
      path: /var/lib/gardener-user-authorized-keys
      permissions: 420
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKaWQgZ2FyZGVuZXIgPi9kZXYvbnVsbCAyPiYxIHx8IHVzZXJhZGQgLS1jcmVhdGUtaG9tZSAtLXVzZXItZ3JvdXAgZ2FyZGVuZXIKaW5zdGFsbCAtZCAtbSA3MDAgLW8gZ2FyZGVuZXIgLWcgZ2FyZGVuZXIgL2hvbWUvZ2FyZGVuZXIvLnNzaAppbnN0YWxsIC1tIDYwMCAtbyBnYXJkZW5lciAtZyBnYXJkZW5lciAvdmFyL2xpYi9nYXJkZW5lci11c2VyLWF1dGhvcml6ZWQta2V5cyAvaG9tZS9nYXJkZW5lci8uc3NoL2F1dGhvcml6ZWRfa2V5cwpydWxlPS9ldGMvc3Vkb2Vycy5kLzk5LWdhcmRlbmVyLXVzZXIKWyAtZSAkcnVsZSBdIHx8ICh1bWFzayAyMjcgJiYgZWNobyAnZ2FyZGVuZXIgQUxMPShBTEwpIE5PUEFTU1dEOkFMTCcgPiRydWxlKQo=
          encoding: b64
      path: /var/lib/gardener-user/run.sh
      permissions: 493
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKd2hpbGUgOjsgZG8KICBpZiAhIHN5c3RlbWN0bCAtcSBpcy1lbmFibGVkIHNzaGQ7IHRoZW4KICAgIHN5c3RlbWN0bCB1bm1hc2sgc3NoZAogICAgc3lzdGVtY3RsIGVuYWJsZSBzc2hkIHx8IHN5c3RlbWN0bCBlbmFibGUgc3NoCiAgZmkKICBzeXN0ZW1jdGwgLXEgaXMtYWN0aXZlIHNzaGQgfHwgc3lzdGVtY3RsIHN0YXJ0IHNzaGQKICBzbGVlcCAxNQpkb25lCg==
          encoding: b64
      path: /var/lib/sshd-ensurer/run.sh
      permissions: 493
  purpose: provision
  type: gardenlinux
  units:
    - command: start
      content: |
        [Unit]
        Description=Install and bootstrap gardener-node-agent
        Requires=containerd.service
        Wants=network-online.target
        After=containerd.service network-online.target
        StartLimitIntervalSec=0
        [Service]
        Type=oneshot
        EnvironmentFile=/etc/environment
        ExecStart=/var/lib/gardener-node-agent/init.sh
        Restart=on-failure
        RestartSec=5
        StandardOutput=journal+console
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /var/lib/gardener-node-agent/init.sh
      name: gardener-node-init.service
    - content: |
        [Unit]
        Description=Let the user gardener log in
        After=sshd.service
        [Service]
        EnvironmentFile=/etc/environment
        ExecStart=/var/lib/gardener-user/run.sh
        Restart=on-failure
      enable: true
      name: gardener-user.service
    - content: |
        [Path]
        PathChanged=/var/lib/gardener-user-authorized-keys
        [Install]
        WantedBy=multi-user.target
      enable: true
      name: gardener-user.path
    - command: start
      content: |
        [Unit]
        Description=Keep sshd running
        DefaultDependencies=no
        [Service]
        ExecStart=/var/lib/sshd-ensurer/run.sh
        Restart=always
        RestartSec=5
        [Install]
        WantedBy=multi-user.target
      filePaths:
        - /var/lib/sshd-ensurer/run.sh
      name: sshd-ensurer.service
status:
  cloudConfig:
    secretRef:
      name: osc-result-gardener-node-agent-web-2169bb6e2269489d-init
      namespace: shoot--dev--shop
  lastOperation:
    description: Done
    lastUpdateTime: "2026-12-25T08:06:51Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: OperatingSystemConfig
metadata:
  name: gardener-node-agent-web-2169bb6e2269489d-original
  namespace: shoot--dev--shop
  generation: 1
  labels:
    provider.extensions.gardener.cloud/mutated-by-controlplane-webhook: "true"
    shootwright/owner: stack
    worker.gardener.cloud/pool: web
  annotations:
    gardener.cloud/timestamp: "2026-12-25T08:06:51.275Z"
    shootwright/applied: '{"format":1,"gardenerVersion":"1.140.5","hashVersion":2,"key":"gardener-node-agent-web-2169bb6e2269489d","shoot":{"metadata":{"name":"shop"},"spec":{"kubernetes":{"version":"1.33.7"},"provider":{"type":"aws","workers":[{"cri":{"name":"containerd"},"kubernetes":{"kubelet":{"kubeReserved":{"cpu":"80m","memory":"1Gi","pid":"20k"}}},"machine":{"image":{"name":"gardenlinux","version":"1877.9.0"},"type":"m6i.xlarge"},"name":"web","volume":{"size":"50Gi","type":"gp3"}}]}}},"storedKeys":{"2":"gardener-node-agent-web-2169bb6e2269489d"}}'
    shootwright/spec-digest: 67b6c643f032b55f
  finalizers:
    - extensions.gardener.cloud/operatingsystemconfigs
spec:
  criConfig:
    cgroupDriver: systemd
    containerd:
      sandboxImage: registry.k8s.io/pause:3.10
    name: containerd
  files:
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKc2hvcHQgLXMgbnVsbGdsb2IKb3Vycz0vdmFyL2xpYi9jYS1jZXJ0aWZpY2F0ZXMtbG9jYWwKb3B0aW9ucz0oLS1mcmVzaCkKaWYgWyAtZSAvZXRjL2RlYmlhbl92ZXJzaW9uIF07IHRoZW4KICBta2RpciAtcCAkb3VycwogIGZvciBlbnRyeSBpbiAvdXNyL2xvY2FsL3NoYXJlL2NhLWNlcnRpZmljYXRlcy8qOyBkbyBjcCAtYWYgIiRlbnRyeSIgJG91cnM7IGRvbmUKICBvcHRpb25zKz0oLS1sb2NhbGNlcnRzZGlyICIkb3VycyIpCmVsaWYgZ3JlcCAtcXMgZmxhdGNhciAvZXRjL29zLXJlbGVhc2U7IHRoZW4KICBmb3IgZmlsZSBpbiAiJG91cnMiLyouY3J0OyBkbyBjcCAiJGZpbGUiICIvZXRjL3NzbC9jZXJ0cy8kKGJhc2VuYW1lICIkZmlsZSIgLmNydCkucGVtIjsgZG9uZQogIGV4ZWMgL3Vzci9zYmluL3VwZGF0ZS1jYS1jZXJ0aWZpY2F0ZXMKZmkKZXhlYyAvdXNyL3NiaW4vdXBkYXRlLWNhLWNlcnRpZmljYXRlcyAiJHtvcHRpb25zW0BdfSIK
          encoding: b64
      path: /var/lib/ssl/update-local-ca-certificates.sh
      permissions: 484
    - content:
        inline:
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMxekNDQWIrZ0F3SUJBZ0lRQWVhOXpGQi95RXhHTnVmM1Y0d0phVEFOQmdrcWhraUc5dzBCQVFzRkFEQVYKTVJNd0VRWURWUVFERXdwcmRXSmxjbTVsZEdWek1CNFhEVEkyTVRJeU5EQTNNell6TUZvWERUTTJNVEl5TWpBMwpNell6TUZvd0ZURVRNQkVHQTFVRUF4TUthM1ZpWlhKdVpYUmxjekNDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFECmdnRVBBRENDQVFvQ2dnRUJBTGVaLzhFN2xFZm1zSDR1R2JMVTM2RHFVWXYrOHpqUEpUY0IzWTk5YzlUZlU3RlMKYWgvbC9jb0xoZndicklkUUNEVWtEN1EzS0RyckxidzFlVThCNTVSMGZQTEtFN3l1Yy9RSkRaTGc5TFlsRmlnRQpqRWpXM1VkYmwwT3puVFgzTDQxS2pIK2s3cCsxQlJKZUdwOUNqYmtNK0Z1bXd1eTZRa0lKRHFpcWRJSmIwSEJVCkR1UCtZLy9rN0llNVd5S3NaL0lpMHlyQjBoRGZ4WG9xRVAyNGZpRXdmZkZRMndLNnBmK09yY3YxeUhrK3QwWUsKczZ3L1Y2MkxzdU9iSWR6TDhMV2Jha2FESmdscmU2eGdVemdiTC9sbHgzTnFDYk8vazlvTzRNL1N6bmc4cW15TwpsamJIRFVLZ052WGI2L0RLVmZaSkJ0MFRlemFueVVtVmJSWTNESGtDQXdFQUFhTWpNQ0V3RHdZRFZSMFRBUUgvCkJBVXdBd0VCL3pBT0JnTlZIUThCQWY4RUJBTUNBWVl3RFFZSktvWklodmNOQVFFTEJRQURnZ0VCQURrVE51bUYKRVdvR0hZb0IwVEpjd3oyNzk5RkhYUURQKzFwYnpCWU5JU1N5VDEwUmFxWDVFREVVbjBkb0dqZTBndVRrN1E2agpmbDN4QXpyTGpHQjh5SHcxeW85OUFlVjRqMXYrMnNzU1RPQ0xyd0ZkUUt6Nng5WUdrT21mWVhscnZhb3UwSVBmCkZ2ZmNQZDlPSXF1TUxzcmJFWldDUVhNVHdKZjFPVWE3c2d2ekRqNWdaa0Y5K3JWRVlCUk9aWDlWRmo4bzQzOHgKVitaTHYyNmtjR3RXZEJzS1VrT0U0RTVOUDlBdm1EanhrTENiV1BqZXNCSWttSUxUa3BqMjZSZzNWdDZlUHRjaQpFUHEzaG5reEYwNXZNaVFNNEJxcEhMVEE2V2R3SklabWo0VEFlWE9PMmlXS244SWR3NWZiZU11b3RZUWRJWGpRCjVzYjdKVG50VWhZVGJDbz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          encoding: b64
      path: /var/lib/ca-certificates-local/ROOTcerts.crt
      permissions: 420
    - content:
        inline:
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMxekNDQWIrZ0F3SUJBZ0lRQWVhOXpGQi95RXhHTnVmM1Y0d0phVEFOQmdrcWhraUc5dzBCQVFzRkFEQVYKTVJNd0VRWURWUVFERXdwcmRXSmxjbTVsZEdWek1CNFhEVEkyTVRJeU5EQTNNell6TUZvWERUTTJNVEl5TWpBMwpNell6TUZvd0ZURVRNQkVHQTFVRUF4TUthM1ZpWlhKdVpYUmxjekNDQVNJd0RRWUpLb1pJaHZjTkFRRUJCUUFECmdnRVBBRENDQVFvQ2dnRUJBTGVaLzhFN2xFZm1zSDR1R2JMVTM2RHFVWXYrOHpqUEpUY0IzWTk5YzlUZlU3RlMKYWgvbC9jb0xoZndicklkUUNEVWtEN1EzS0RyckxidzFlVThCNTVSMGZQTEtFN3l1Yy9RSkRaTGc5TFlsRmlnRQpqRWpXM1VkYmwwT3puVFgzTDQxS2pIK2s3cCsxQlJKZUdwOUNqYmtNK0Z1bXd1eTZRa0lKRHFpcWRJSmIwSEJVCkR1UCtZLy9rN0llNVd5S3NaL0lpMHlyQjBoRGZ4WG9xRVAyNGZpRXdmZkZRMndLNnBmK09yY3YxeUhrK3QwWUsKczZ3L1Y2MkxzdU9iSWR6TDhMV2Jha2FESmdscmU2eGdVemdiTC9sbHgzTnFDYk8vazlvTzRNL1N6bmc4cW15TwpsamJIRFVLZ052WGI2L0RLVmZaSkJ0MFRlemFueVVtVmJSWTNESGtDQXdFQUFhTWpNQ0V3RHdZRFZSMFRBUUgvCkJBVXdBd0VCL3pBT0JnTlZIUThCQWY4RUJBTUNBWVl3RFFZSktvWklodmNOQVFFTEJRQURnZ0VCQURrVE51bUYKRVdvR0hZb0IwVEpjd3oyNzk5RkhYUURQKzFwYnpCWU5JU1N5VDEwUmFxWDVFREVVbjBkb0dqZTBndVRrN1E2agpmbDN4QXpyTGpHQjh5SHcxeW85OUFlVjRqMXYrMnNzU1RPQ0xyd0ZkUUt6Nng5WUdrT21mWVhscnZhb3UwSVBmCkZ2ZmNQZDlPSXF1TUxzcmJFWldDUVhNVHdKZjFPVWE3c2d2ekRqNWdaa0Y5K3JWRVlCUk9aWDlWRmo4bzQzOHgKVitaTHYyNmtjR3RXZEJzS1VrT0U0RTVOUDlBdm1EanhrTENiV1BqZXNCSWttSUxUa3BqMjZSZzNWdDZlUHRjaQpFUHEzaG5reEYwNXZNaVFNNEJxcEhMVEE2V2R3SklabWo0VEFlWE9PMmlXS244SWR3NWZiZU11b3RZUWRJWGpRCjVzYjdKVG50VWhZVGJDbz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          encoding: b64
      path: /etc/pki/trust/anchors/ROOTcerts.pem
      permissions: 420
    - content:
        inline:
          data: |
            /var/log/pods/*/*/*.log {
              daily
              rotate 14
              dateext
              dateformat -%Y%m%d-%s
              compress
              copytruncate
              missingok
              notifempty
            }
          encoding: ""
      path: /etc/systemd/containerd.conf
      permissions: 420
    - content:
        inline:
          data: |
            [Journal]
            MaxFileSec=24h
            MaxRetentionSec=14day
          encoding: ""
      path: /etc/systemd/journald.conf
      permissions: 420
    - content:
        inline:
          data: |
            fs.aio-max-nr = 262144
            fs.file-max = 20000000
            fs.inotify.max_user_instances = 8192
            fs.inotify.max_user_watches = 524288
            kernel.softlockup_all_cpu_backtrace = 1
            kernel.softlockup_panic = 1
            kernel/keys/root_maxbytes = 25000000
            kernel/keys/root_maxkeys = 1000000
            kernel/panic = 10
            kernel/panic_on_oops = 1
            net.core.netdev_max_backlog = 16384
            net.core.rmem_max = 16777216
            net.core.somaxconn = 32768
            net.core.wmem_max = 16777216
            net.ipv4.conf.all.forwarding = 1
            net.ipv4.conf.default.forwarding = 1
            net.ipv4.conf.default.log_martians = 1
            net.ipv4.ip_local_port_range = 32768 65535
            net.ipv4.tcp_max_syn_backlog = 8096
            net.ipv4.tcp_retries2 = 8
            net.ipv4.tcp_rmem = 4096 12582912 16777216
            net.ipv4.tcp_slow_start_after_idle = 0
            net.ipv4.tcp_tw_reuse = 1
            net.ipv4.tcp_wmem = 4096 12582912 16777216
            net.ipv6.conf.all.forwarding = 1
            net.ipv6.conf.default.forwarding = 1
            vm.max_map_count = 135217728
            vm.memory_failure_early_kill = 1
            vm/overcommit_memory = 1
            vm/panic_on_oom = 0
          encoding: ""
      path: /etc/sysctl.d/99-k8s-general.conf
      permissions: 420
    - content:
        inline:
          data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUMwVENDQWJtZ0F3SUJBZ0lRQWFRVGxaNmE0S3h0TWxmdXJXUmJhVEFOQmdrcWhraUc5dzBCQVFzRkFEQVMKTVJBd0RnWURWUVFERXdkcmRXSmxiR1YwTUI0WERUSTJNVEl5TkRBM016WXpNVm9YRFRNMk1USXlNakEzTXpZegpNVm93RWpFUU1BNEdBMVVFQXhNSGEzVmlaV3hsZERDQ0FTSXdEUVlKS29aSWh2Y05BUUVCQlFBRGdnRVBBRENDCkFRb0NnZ0VCQU1FVVI1dEFPUVVjWU1GaFpDb3pUSlFsQ1dIdHkydnpOZmFiWjNXb0hvZDJHRU9zUlA1eEpUMWQKTk51ZkxjRnNXaUdkU0kybms3Wmt1TTJkRFRYU053bTc3TTl0a0pFTmI5c21ZM0NFaGFCNmtpTVp3YVZMa0hUcQp4enFKV1NjTFBzQ3NFcHQ2aE1SUktMQmdqeE1pU3ZRT1E2N1A4Z0hOVnhiUURkR2FyWTk0eHZaMmthdm9zSDhiCmtBR3ZUUE9JeEI1bnVYcklvbXNRNUJHWUhLR1VhR0puL3M4MzljZHhXTnhRanR4aTdTVVFwS1VZdnd4cHBmSkkKQUpEaXZ3RjhsbWNrRGxEV3N2ajdJeHFkUHpYalpRYituMlpWdXg1Vk1OcER0cWY3QUR0WlRVaGxDb2NpdnpiagpDWHVqbFNLc0xMZnR1NkdHLzcyQlVDSzNXY1JWQ0k4Q0F3RUFBYU1qTUNFd0R3WURWUjBUQVFIL0JBVXdBd0VCCi96QU9CZ05WSFE4QkFmOEVCQU1DQVlZd0RRWUpLb1pJaHZjTkFRRUxCUUFEZ2dFQkFBQmdrMElBY2haeUhWM1EKRU5UMWZXMmJGZ2hucUpJOSswTjZ2SHZqT2JMcnduMGNmNWpZYXZSRklVcUhJblVuelFiZmQ4Yng1WnNlSnZBYgpsU2lhWSt1N3crTWViK3lhM21Fejdyc0FoYms2SlBRRVJxR1Y2QjIxeTVkai9WTlhVdFFlckpXQkxBUC9XNnNKCkEzTjhybU4zelE0eHNSUVJrRFRPQVhTUU9xRkdWcW9kR3JuRWVMRkVaM0trcGoxZkxFMzZ1WFpvcVZTbjBGVFYKOEI4K3FZcFJqOG5yazhUcEcvNUY1akZkSm0waE5pcXNXVCtuQlpYdXkyNk5tUytVd09WejJDaEhwaUdUS1RocgpreHlzQnJ4S1RydGlzSlRoSGtnd0RHaFcwdFFha3BiR0tqRGJ5M202NzQ4QkNCZ2NWYVU4cTYrN3E1YzVVTWlDCityR2ZhYUE9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          encoding: b64
      path: /var/lib/kubelet/ca.crt
      permissions: 420
    - content:
        inline:
          data: YXBpVmVyc2lvbjoga3ViZWxldC5jb25maWcuazhzLmlvL3YxYmV0YTEKYXV0aGVudGljYXRpb246CiAgYW5vbnltb3VzOgogICAgZW5hYmxlZDogZmFsc2UKICB3ZWJob29rOgogICAgY2FjaGVUVEw6IDJtMHMKICAgIGVuYWJsZWQ6IHRydWUKICB4NTA5OgogICAgY2xpZW50Q0FGaWxlOiAvdmFyL2xpYi9rdWJlbGV0L2NhLmNydAphdXRob3JpemF0aW9uOgogIG1vZGU6IFdlYmhvb2sKICB3ZWJob29rOgogICAgY2FjaGVBdXRob3JpemVkVFRMOiA1bTBzCiAgICBjYWNoZVVuYXV0aG9yaXplZFRUTDogMzBzCmNncm91cERyaXZlcjogc3lzdGVtZApjZ3JvdXBSb290OiAvCmNncm91cHNQZXJRT1M6IHRydWUKY2x1c3RlckROUzoKLSAiMTAwLjY0LjAuMTAiCmNsdXN0ZXJEb21haW46IGNsdXN0ZXIubG9jYWwKY29udGFpbmVyTG9nTWF4U2l6ZTogMTAwTWkKY3B1Q0ZTUXVvdGE6IHRydWUKY3B1TWFuYWdlclBvbGljeTogbm9uZQpjcHVNYW5hZ2VyUmVjb25jaWxlUGVyaW9kOiAxMHMKZW5hYmxlQ29udHJvbGxlckF0dGFjaERldGFjaDogdHJ1ZQplbmFibGVEZWJ1Z2dpbmdIYW5kbGVyczogdHJ1ZQplbmFibGVTZXJ2ZXI6IHRydWUKZW5mb3JjZU5vZGVBbGxvY2F0YWJsZToKLSBwb2RzCmV2ZW50QnVyc3Q6IDUwCmV2ZW50UmVjb3JkUVBTOiA1MApldmljdGlvbkhhcmQ6CiAgaW1hZ2Vmcy5hdmFpbGFibGU6IDUlCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiA1JQogIG1lbW9yeS5hdmFpbGFibGU6IDEwME1pCiAgbm9kZWZzLmF2YWlsYWJsZTogNSUKICBub2RlZnMuaW5vZGVzRnJlZTogNSUKZXZpY3Rpb25NYXhQb2RHcmFjZVBlcmlvZDogOTAKZXZpY3Rpb25NaW5pbXVtUmVjbGFpbToKICBpbWFnZWZzLmF2YWlsYWJsZTogME1pCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiAwTWkKICBtZW1vcnkuYXZhaWxhYmxlOiAwTWkKICBub2RlZnMuYXZhaWxhYmxlOiAwTWkKICBub2RlZnMuaW5vZGVzRnJlZTogME1pCmV2aWN0aW9uUHJlc3N1cmVUcmFuc2l0aW9uUGVyaW9kOiA0bTBzCmV2aWN0aW9uU29mdDoKICBpbWFnZWZzLmF2YWlsYWJsZTogMTAlCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiAxMCUKICBtZW1vcnkuYXZhaWxhYmxlOiAyMDBNaQogIG5vZGVmcy5hdmFpbGFibGU6IDEwJQogIG5vZGVmcy5pbm9kZXNGcmVlOiAxMCUKZXZpY3Rpb25Tb2Z0R3JhY2VQZXJpb2Q6CiAgaW1hZ2Vmcy5hdmFpbGFibGU6IDFtMzBzCiAgaW1hZ2Vmcy5pbm9kZXNGcmVlOiAxbTMwcwogIG1lbW9yeS5hdmFpbGFibGU6IDFtMzBzCiAgbm9kZWZzLmF2YWlsYWJsZTogMW0zMHMKICBub2RlZnMuaW5vZGVzRnJlZTogMW0zMHMKZmFpbFN3YXBPbjogdHJ1ZQpmaWxlQ2hlY2tGcmVxdWVuY3k6IDIwcwpoYWlycGluTW9kZTogcHJvbWlzY3VvdXMtYnJpZGdlCmh0dHBDaGVja0ZyZXF1ZW5jeTogMjBzCmltYWdlR0NIaWdoVGhyZXNob2xkUGVyY2VudDogNTAKaW1hZ2VHQ0xvd1RocmVzaG9sZFBlcmNlbnQ6IDQwCmltYWdlTWF4aW11bUdDQWdlOiAwcwppbWFnZU1pbmltdW1HQ0FnZTogMm0wcwpraW5kOiBLdWJlbGV0Q29uZmlndXJhdGlvbgprdWJlQVBJQnVyc3Q6IDUwCmt1YmVBUElRUFM6IDUwCmt1YmVSZXNlcnZlZDoKICBjcHU6IDgwbQogIG1lbW9yeTogMUdpCiAgcGlkOiAyMGsKbWF4T3BlbkZpbGVzOiAxMDAwMDAwCm1heFBvZHM6IDEwMApwcm90ZWN0S2VybmVsRGVmYXVsdHM6IHRydWUKcmVnaXN0ZXJXaXRoVGFpbnRzOgotIGVmZmVjdDogTm9TY2hlZHVsZQogIGtleTogbm9kZS5nYXJkZW5lci5jbG91ZC9jcml0aWNhbC1jb21wb25lbnRzLW5vdC1yZWFkeQpyZXNvbHZDb25mOiAvZXRjL3Jlc29sdi5jb25mCnJvdGF0ZUNlcnRpZmljYXRlczogdHJ1ZQpydW50aW1lUmVxdWVzdFRpbWVvdXQ6IDJtMHMKc2VyaWFsaXplSW1hZ2VQdWxsczogdHJ1ZQpzZXJ2ZXJUTFNCb290c3RyYXA6IHRydWUKc3RyZWFtaW5nQ29ubmVjdGlvbklkbGVUaW1lb3V0OiA1bTBzCnN5bmNGcmVxdWVuY3k6IDFtMHMKdGxzQ2lwaGVyU3VpdGVzOgotIFRMU19FQ0RIRV9SU0FfV0lUSF9BRVNfMTI4X0dDTV9TSEEyNTYKLSBUTFNfRUNESEVfUlNBX1dJVEhfQUVTXzI1Nl9HQ01fU0hBMzg0Ci0gVExTX0FFU18xMjhfR0NNX1NIQTI1NgotIFRMU19BRVNfMjU2X0dDTV9TSEEzODQKLSBUTFNfRUNESEVfRUNEU0FfV0lUSF9BRVNfMTI4X0dDTV9TSEEyNTYKLSBUTFNfRUNESEVfRUNEU0FfV0lUSF9BRVNfMjU2X0dDTV9TSEEzODQKLSBUTFNfQ0hBQ0hBMjBfUE9MWTEzMDVfU0hBMjU2Ci0gVExTX0VDREhFX0VDRFNBX1dJVEhfQ0hBQ0hBMjBfUE9MWTEzMDUKLSBUTFNfRUNESEVfUlNBX1dJVEhfQ0hBQ0hBMjBfUE9MWTEzMDUKdm9sdW1lUGx1Z2luRGlyOiAvdmFyL2xpYi9rdWJlbGV0L3ZvbHVtZXBsdWdpbnMKdm9sdW1lU3RhdHNBZ2dQZXJpb2Q6IDFtMHMK
          encoding: b64
      path: /var/lib/kubelet/config/kubelet
      permissions: 384
    - content:
        imageRef:
          filePathInImage: /kubelet
          image: europe-docker.pkg.dev/gardener-project/releases/hyperkube:v1.33.7
      path: /opt/bin/kubelet
      permissions: 493
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKd2hpbGUgOjsgZG8KICBpZiAhIHN5c3RlbWN0bCAtcSBpcy1lbmFibGVkIHNzaGQ7IHRoZW4KICAgIHN5c3RlbWN0bCB1bm1hc2sgc3NoZAogICAgc3lzdGVtY3RsIGVuYWJsZSBzc2hkIHx8IHN5c3RlbWN0bCBlbmFibGUgc3NoCiAgZmkKICBzeXN0ZW1jdGwgLXEgaXMtYWN0aXZlIHNzaGQgfHwgc3lzdGVtY3RsIHN0YXJ0IHNzaGQKICBzbGVlcCAxNQpkb25lCg==
          encoding: b64
      path: /var/lib/sshd-ensurer/run.sh
      permissions: 493
    - content:
        inline:
          data: YXBpU2VydmVyOgogIGNhQnVuZGxlOiBMUzB0TFMxQ1JVZEpUaUJEUlZKVVNVWkpRMEZVUlMwdExTMHRDazFKU1VNeGVrTkRRV0lyWjBGM1NVSkJaMGxSUVdWaE9YcEdRaTk1UlhoSFRuVm1NMVkwZDBwaFZFRk9RbWRyY1docmFVYzVkekJDUVZGelJrRkVRVllLVFZKTmQwVlJXVVJXVVZGRVJYZHdjbVJYU214amJUVnNaRWRXZWsxQ05GaEVWRWt5VFZSSmVVNUVRVE5OZWxsNlRVWnZXRVJVVFRKTlZFbDVUV3BCTXdwTmVsbDZUVVp2ZDBaVVJWUk5Ra1ZIUVRGVlJVRjRUVXRoTTFacFdsaEtkVnBZVW14amVrTkRRVk5KZDBSUldVcExiMXBKYUhaalRrRlJSVUpDVVVGRUNtZG5SVkJCUkVORFFWRnZRMmRuUlVKQlRHVmFMemhGTjJ4RlptMXpTRFIxUjJKTVZUTTJSSEZWV1hZck9IcHFVRXBVWTBJeldUazVZemxVWmxVM1JsTUtZV2d2YkM5amIweG9abmRpY2tsa1VVTkVWV3RFTjFFelMwUnlja3hpZHpGbFZUaENOVFZTTUdaUVRFdEZOM2wxWXk5UlNrUmFUR2M1VEZsc1JtbG5SUXBxUldwWE0xVmtZbXd3VDNwdVZGZ3pURFF4UzJwSUsyczNjQ3N4UWxKS1pVZHdPVU5xWW10TkswWjFiWGQxZVRaUmEwbEtSSEZwY1dSSlNtSXdTRUpWQ2tSMVVDdFpMeTlyTjBsbE5WZDVTM05hTDBscE1IbHlRakJvUkdaNFdHOXhSVkF5TkdacFJYZG1aa1pSTW5kTE5uQm1LMDl5WTNZeGVVaHJLM1F3V1VzS2N6WjNMMVkyTWt4emRVOWlTV1I2VERoTVYySmhhMkZFU21kc2NtVTJlR2RWZW1kaVRDOXNiSGd6VG5GRFlrOHZhemx2VHpSTkwxTjZibWM0Y1cxNVR3cHNhbUpJUkZWTFowNTJXR0kyTDBSTFZtWmFTa0owTUZSbGVtRnVlVlZ0Vm1KU1dUTkVTR3REUVhkRlFVRmhUV3BOUTBWM1JIZFpSRlpTTUZSQlVVZ3ZDa0pCVlhkQmQwVkNMM3BCVDBKblRsWklVVGhDUVdZNFJVSkJUVU5CV1ZsM1JGRlpTa3R2V2tsb2RtTk9RVkZGVEVKUlFVUm5aMFZDUVVSclZFNTFiVVlLUlZkdlIwaFpiMEl3VkVwamQzb3lOems1UmtoWVVVUlFLekZ3WW5wQ1dVNUpVMU41VkRFd1VtRnhXRFZGUkVWVmJqQmtiMGRxWlRCbmRWUnJOMUUyYWdwbWJETjRRWHB5VEdwSFFqaDVTSGN4ZVc4NU9VRmxWalJxTVhZck1uTnpVMVJQUTB4eWQwWmtVVXQ2Tm5nNVdVZHJUMjFtV1Zoc2NuWmhiM1V3U1ZCbUNrWjJabU5RWkRsUFNYRjFUVXh6Y21KRldsZERVVmhOVkhkS1pqRlBWV0UzYzJkMmVrUnFOV2RhYTBZNUszSldSVmxDVWs5YVdEbFdSbW80YnpRek9IZ0tWaXRhVEhZeU5tdGpSM1JYWkVKelMxVnJUMFUwUlRWT1VEbEJkbTFFYW5oclRFTmlWMUJxWlhOQ1NXdHRTVXhVYTNCcU1qWlNaek5XZERabFVIUmphUXBGVUhFemFHNXJlRVl3TlhaTmFWRk5ORUp4Y0VoTVZFRTJWMlIzU2tsYWJXbzBWRUZsV0U5UE1tbFhTMjQ0U1dSM05XWmlaVTExYjNSWlVXUkpXR3BSQ2pWellqZEtWRzUwVldoWlZHSkRiejBLTFMwdExTMUZUa1FnUTBWU1ZFbEdTVU5CVkVVdExTMHRMUW89CiAgc2VydmVyOiBodHRwczovL2FwaS5zaG9wLmRldi5pbnRlcm5hbC5leGFtcGxlCmFwaVZlcnNpb246IG5vZGVhZ2VudC5jb25maWcuZ2FyZGVuZXIuY2xvdWQvdjFhbHBoYTEKY29udHJvbGxlcnM6CiAgb3BlcmF0aW5nU3lzdGVtQ29uZmlnOgogICAga3ViZXJuZXRlc1ZlcnNpb246ICIxLjMzLjciCiAgICBzZWNyZXROYW1lOiBnYXJkZW5lci1ub2RlLWFnZW50LXdlYi0yMTY5YmI2ZTIyNjk0ODlkCiAgdG9rZW46CiAgICBzeW5jUGVyaW9kOiAxMmgwbTBzCmtpbmQ6IE5vZGVBZ2VudENvbmZpZ3VyYXRpb24K
          encoding: b64
      path: /var/lib/gardener-node-agent/config-v1.140.5.yaml
      permissions: 384
    - content:
        imageRef:
          filePathInImage: /gardener-node-agent
          image: europe-docker.pkg.dev/gardener-project/releases/gardener/node-agent:v1.140.5
      path: /opt/bin/gardener-node-agent
      permissions: 493
    - content:
        inline:
          data: c3NoLXJzYSBBQUFBQjNOemFDMXljMkVBQUFBREFRQUJBQUFCQVFDV1FObXozb3JrTyswcDN0NHF3VE8zWkVMeitLNXE4SEhTTU1ldzVsNU1PZHdlZ1JWNzA0dlBnRmlONzlPSVpoZ2VZWU9ybTRBZURuMERJVjFROHdrbmVGSi90Zmd5ZkFpVzdnTlorQkxIVUtKcTVRQVozTklGaGxjRG5Wb1ZqbXlkRWNqeXJmNU8wa2RERm1FYXdNMkZobEpPL2lFUVBJbjVaWUYveE12OUlHRFhhaExWV3dXSU1sc0JLU2NhQjVTdEp4YnhTamEwWm1zN1ZiSUZxK1lSZklQVHdFbkZLdzBNQzQza2RiS2FqdjFhSld0RzJaVGRxNFRYVkp1a1N1dnFmTmxETHg3U3M0eXhQazdwbVJHS1hkdk9DcE9TTGZVRnE0bUVGMWhtZVNNa3BSR1ptRFE5bjVxK2FZU0ppUnJXRDBKcEcwS3hwak1YNGRRU2xmb0Q=
          encoding: b64
      path: /var/lib/gardener-user-authorized-keys
      permissions: 420
    - content:
        inline:
          data: IyEvYmluL2Jhc2gKc2V0IC1ldW8gcGlwZWZhaWwKaWQgZ2FyZGVuZXIgPi9kZXYvbnVsbCAyPiYxIHx8IHVzZXJhZGQgLS1jcmVhdGUtaG9tZSAtLXVzZXItZ3JvdXAgZ2FyZGVuZXIKaW5zdGFsbCAtZCAtbSA3MDAgLW8gZ2FyZGVuZXIgLWcgZ2FyZGVuZXIgL2hvbWUvZ2FyZGVuZXIvLnNzaAppbnN0YWxsIC1tIDYwMCAtbyBnYXJkZW5lciAtZyBnYXJkZW5lciAvdmFyL2xpYi9nYXJkZW5lci11c2VyLWF1dGhvcml6ZWQta2V5cyAvaG9tZS9nYXJkZW5lci8uc3NoL2F1dGhvcml6ZWRfa2V5cwpydWxlPS9ldGMvc3Vkb2Vycy5kLzk5LWdhcmRlbmVyLXVzZXIKWyAtZSAkcnVsZSBdIHx8ICh1bWFzayAyMjcgJiYgZWNobyAnZ2FyZGVuZXIgQUxMPShBTEwpIE5PUEFTU1dEOkFMTCcgPiRydWxlKQo=
          encoding: b64
      path: /var/lib/gardener-user/run.sh
      permissions: 493
  purpose: reconcile
  type: gardenlinux
  units:
    - command: start
      content: |
        [Unit]
        Description=Add the cluster's certificate authorities to the trust store
        DefaultDependencies=no
        Wants=systemd-tmpfiles-setup.service clean-ca-certificates.service
        After=systemd-tmpfiles-setup.service clean-ca-certificates.service
        Before=sysinit.target kubelet.service
        ConditionPathIsReadWrite=/etc/ssl/certs
        ConditionPathIsReadWrite=/var/lib/ca-certificates-local
        [Service]
        Type=oneshot
        ExecStart=/var/lib/ssl/update-local-ca-certificates.sh
        [Install]
        WantedBy=multi-user.target
      filePaths:
        - /var/lib/ssl/update-local-ca-certificates.sh
        - /var/lib/ca-certificates-local/ROOTcerts.crt
        - /etc/pki/trust/anchors/ROOTcerts.pem
      name: updatecacerts.service
    - content: |
        [Unit]
        Description=Rotate the logs of containers
        [Service]
        ExecStart=/usr/sbin/logrotate --state /var/lib/containerd-logrotate.status /etc/systemd/containerd.conf
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /etc/systemd/containerd.conf
      name: containerd-logrotate.service
    - command: start
      content: |
        [Unit]
        Description=Schedule the rotation of container logs
        [Timer]
        OnCalendar=*:0/10
        Persistent=true
        [Install]
        WantedBy=multi-user.target
      enable: true
      name: containerd-logrotate.timer
    - filePaths:
        - /var/lib/ca-certificates-local/ROOTcerts.crt
      name: containerd.service
    - command: restart
      enable: true
      filePaths:
        - /etc/sysctl.d/99-k8s-general.conf
      name: systemd-sysctl.service
    - command: start
      content: |
        [Unit]
        Description=Kubernetes kubelet
        After=containerd.service
        [Service]
        EnvironmentFile=/etc/environment
        EnvironmentFile=-/var/lib/kubelet/extra_args
        Environment=HTTP2_READ_IDLE_TIMEOUT_SECONDS=25
        Environment=HTTP2_PING_TIMEOUT_SECONDS=12
        ExecStart=/opt/bin/kubelet \
            --bootstrap-kubeconfig=/var/lib/kubelet/kubeconfig-bootstrap \
            --config=/var/lib/kubelet/config/kubelet \
            --kubeconfig=/var/lib/kubelet/kubeconfig-real \
            --node-labels=worker.gardener.cloud/kubernetes-version=1.33.7 \
            --node-labels=kubernetes.io/arch=amd64 \
            --node-labels=networking.gardener.cloud/node-local-dns-enabled=false \
            --node-labels=node.kubernetes.io/role=node \
            --node-labels=worker.garden.sapcloud.io/group=web \
            --node-labels=worker.gardener.cloud/cri-name=containerd \
            --node-labels=worker.gardener.cloud/gardener-node-agent-secret-name=gardener-node-agent-web-2169bb6e2269489d \
            --node-labels=worker.gardener.cloud/pool=web \
            --node-labels=worker.gardener.cloud/system-components=true \
            --container-runtime-endpoint=unix:///run/containerd/containerd.sock \
            --runtime-cgroups=/system.slice/containerd.service \
            --v=2 $KUBELET_EXTRA_ARGS
        Restart=always
        RestartSec=5
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /var/lib/kubelet/ca.crt
        - /var/lib/kubelet/config/kubelet
        - /opt/bin/kubelet
        - /var/lib/ca-certificates-local/ROOTcerts.crt
      name: kubelet.service
    - command: start
      content: |
        [Unit]
        Description=Keep sshd running
        DefaultDependencies=no
        [Service]
        ExecStart=/var/lib/sshd-ensurer/run.sh
        Restart=always
        RestartSec=5
        [Install]
        WantedBy=multi-user.target
      filePaths:
        - /var/lib/sshd-ensurer/run.sh
      name: sshd-ensurer.service
    - content: |
        [Unit]
        Description=Apply this node's configuration
        After=network-online.target
        [Service]
        ExecStart=/opt/bin/gardener-node-agent --config-dir=/var/lib/gardener-node-agent
        LimitMEMLOCK=infinity
        Restart=always
        RestartSec=5
        StandardOutput=journal+console
        StandardError=journal
        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /var/lib/gardener-node-agent/config-v1.140.5.yaml
        - /opt/bin/gardener-node-agent
      name: gardener-node-agent.service
    - content: |
        [Unit]
        Description=Let the user gardener log in
        After=sshd.service
        [Service]
        EnvironmentFile=/etc/environment
        ExecStart=/var/lib/gardener-user/run.sh
        Restart=on-failure
      enable: true
      name: gardener-user.service
    - content: |
        [Path]
        PathChanged=/var/lib/gardener-user-authorized-keys
        [Install]
        WantedBy=multi-user.target
      enable: true
      name: gardener-user.path
status:
  extensionFiles:
    - content:
        inline:
          data: |
            #!/bin/sh
            true
          encoding: ""
      path: /opt/bin/stand-in-os-tuning.sh
      permissions: 493
  extensionUnits:
    - command: start
      content: |
        [Service]
        Type=oneshot
        ExecStart=/opt/bin/stand-in-os-tuning.sh

        [Install]
        WantedBy=multi-user.target
      enable: true
      filePaths:
        - /opt/bin/stand-in-os-tuning.sh
      name: stand-in-os-tuning.service
  lastOperation:
    description: Done
    lastUpdateTime: "2026-12-25T08:06:51Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: resources.gardener.cloud/v1alpha1
kind: ManagedResource
metadata:
  name: shoot-gardener-node-agent
  namespace: shoot--dev--shop
  generation: 1
  labels:
    origin: gardener
    shootwright/owner: stack
spec:
  injectLabels:
    shoot.gardener.cloud/no-cleanup: "true"
  keepObjects: false
  secretRefs:
    - name: managedresource-shoot-gardener-node-agent-db-dbcbcd13
    - name: managedresource-shoot-gardener-node-agent-web-977453f3
    - name: managedresource-shoot-gardener-node-agent-rbac-5ba0b48d
