# On the runtime cluster; shootwright-garden-seed goes on each seed.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-garden-plan
rules:
  - apiGroups: [operator.gardener.cloud]
    resources: [gardens, extensions]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [gardens.operator.gardener.cloud, extensions.operator.gardener.cloud]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [shootwright-migration]
    verbs: [get]
  # Helm's records, and whether the Garden's Secrets exist.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-garden-seed
rules:
  # Which gardenlet runs. A RoleBinding in namespace garden is enough.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [gardenlet, gardener-apiserver, garden-kube-apiserver]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-garden-write
rules:
  - apiGroups: [operator.gardener.cloud]
    resources: [gardens, extensions]
    verbs: [get, create, patch]
  # The operator's errors are too short-lived for polling.
  - apiGroups: [operator.gardener.cloud]
    resources: [gardens]
    verbs: [watch]
  # The kinds in the operator's chart. Add those that your values or manifests bring.
  - apiGroups: [""]
    resources: [namespaces, configmaps, secrets, serviceaccounts, services]
    verbs: [get, create, patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, create, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, create, patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, create, patch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, rolebindings]
    verbs: [get, create, patch]
  # Granting the operator its rights takes these two verbs, with which a user can become an administrator.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, roles]
    verbs: [get, create, patch, escalate, bind]
  # The operator's rollout is watched, and Helm's record is removed on adoption.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [delete]
