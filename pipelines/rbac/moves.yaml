# For migrateFrom and restoreFrom of a shoot. Both seeds also need the roles for owned shoots.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-moves-plan
rules:
  # On the garden cluster, for restoreFrom.cluster.
  - apiGroups: [core.gardener.cloud]
    resources: [shootstates]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-moves-write
rules:
  - apiGroups: [extensions.gardener.cloud]
    resources: [operatingsystemconfigs/status]
    verbs: [patch]
  # What an OS extension's state refers to. Add its kinds if they are not Secrets or ConfigMaps.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch]
