# On a seed with shoots of owner: stack, beside shootwright-forecast. Keep them until the last shoot is handed back.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-owned-shoots-plan
rules:
  - apiGroups: [extensions.gardener.cloud]
    resources: [operatingsystemconfigs, dnsrecords]
    verbs: [list]
  # CA bundles and SSH keys have a hash in their names, and are found by label.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
  # Its image tells whether a kubelet would be ahead of its API server.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [kube-apiserver]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-owned-shoots-write
rules:
  - apiGroups: [extensions.gardener.cloud]
    resources: [clusters]
    verbs: [get]
  - apiGroups: [extensions.gardener.cloud]
    resources: [operatingsystemconfigs]
    verbs: [get, create, update, patch, delete]
  - apiGroups: [resources.gardener.cloud]
    resources: [managedresources]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, patch, delete]
