# On the legacy cluster and the runtime cluster; the latter also needs the roles for the garden.
# shootwright-migration-gardenlet goes on each cluster under migrateFrom.gardenlets.
# shootwright-migration-retry goes on the runtime cluster, and only for a second attempt.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-migration-plan
rules:
  - apiGroups: [""]
    resources: [namespaces, persistentvolumes, pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims, pods, secrets, serviceaccounts, services]
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [get, list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get]
  - apiGroups: [druid.gardener.cloud]
    resources: [etcds]
    verbs: [get, list]
  - apiGroups: [resources.gardener.cloud]
    resources: [managedresources]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
    verbs: [get, list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list]
  - apiGroups: [autoscaling.k8s.io]
    resources: [hvpas, verticalpodautoscalers]
    verbs: [get, list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, roles]
    verbs: [get, list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [gardener-operator]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-migration-write
rules:
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [patch, delete]
  - apiGroups: [druid.gardener.cloud]
    resources: [etcds]
    verbs: [patch, delete]
  # A rollback.
  - apiGroups: [""]
    resources: [services]
    verbs: [create, update]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, update]
  - apiGroups: [resources.gardener.cloud]
    resources: [managedresources]
    verbs: [patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [gardener-operator]
    verbs: [delete]
  # The retirement.
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [patch]
  - apiGroups: [""]
    resources: [serviceaccounts, services]
    verbs: [delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [delete]
  - apiGroups: [autoscaling.k8s.io]
    resources: [hvpas, verticalpodautoscalers]
    verbs: [delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, roles]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-migration-gardenlet
rules:
  # A RoleBinding in gardenlet's namespace is enough.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-migration-retry
rules:
  - apiGroups: [operator.gardener.cloud]
    resources: [gardens]
    verbs: [delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [delete]
