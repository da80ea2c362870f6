# On a seed with syncMachineClassCredentials.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-credentials-plan
rules:
  - apiGroups: [extensions.gardener.cloud]
    resources: [clusters, workers]
    verbs: [list]
  - apiGroups: [machine.sapcloud.io]
    resources: [machineclasses]
    verbs: [list]
  # get is for a Worker whose secret is not called cloudprovider.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-credentials-write
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [patch]
