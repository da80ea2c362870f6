# The identity of the workspace pods. The operator requires this binding; it gives Shootwright no access to any cluster.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shootwright
  namespace: landscapes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shootwright-auth-delegator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
  - kind: ServiceAccount
    name: shootwright
    namespace: landscapes
