# A shoot whose keys were rotated in the middle of a rollout. The values are made up.
apiVersion: extensions.gardener.cloud/v1alpha1
kind: Worker
metadata: { namespace: shoot--dev--shop, name: shop }
spec:
  type: aws
  secretRef: { namespace: shoot--dev--shop, name: cloudprovider }
---
apiVersion: v1
kind: Secret
metadata: { namespace: shoot--dev--shop, name: cloudprovider }
stringData: { accessKeyID: new-id, secretAccessKey: new-key }
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata: { namespace: shoot--dev--shop, name: cpu-z1-91931 }
secretRef: { namespace: shoot--dev--shop, name: cpu-z1-91931 }
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shoot--dev--shop
  name: cpu-z1-91931
  labels: { gardener.cloud/purpose: machineclass }
  deletionTimestamp: "2025-01-01T00:00:00Z"
  finalizers: [machine.sapcloud.io/machine-controller]
stringData: { userData: boot, providerAccessKeyId: old-id, providerSecretAccessKey: old-key }
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata: { namespace: shoot--dev--shop, name: cpu-z1-4be07 }
secretRef: { namespace: shoot--dev--shop, name: cpu-z1-4be07 }
---
apiVersion: v1
kind: Secret
metadata:
  namespace: shoot--dev--shop
  name: cpu-z1-4be07
  labels: { gardener.cloud/purpose: machineclass }
stringData: { userData: boot, providerAccessKeyId: new-id, providerSecretAccessKey: new-key }
