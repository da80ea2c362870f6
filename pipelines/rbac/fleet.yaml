# On the garden's API, for the fleet section. Gardener's roles of a project's viewers and members do as well, but for
# applying CloudProfiles.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-fleet-plan
rules:
  - apiGroups: [core.gardener.cloud]
    resources: [shoots, cloudprofiles, namespacedcloudprofiles, seeds]
    verbs: [list]
---
# A dry run needs these rights too. Gardener asks for more of its own where a manifest sets spec.seedName, changes the
# credentials, or refers to a Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-fleet-write
rules:
  - apiGroups: [core.gardener.cloud]
    resources: [shoots, cloudprofiles, namespacedcloudprofiles]
    verbs: [get, create, patch]
  # Optional: for a NamespacedCloudProfile with versions or provider settings.
  - apiGroups: [core.gardener.cloud]
    resources: [namespacedcloudprofiles]
    verbs: [modify-spec-kubernetes, modify-spec-machineimages, modify-spec-providerconfig]
  # Optional: for fleet.delete.
  - apiGroups: [core.gardener.cloud]
    resources: [shoots]
    verbs: [delete]
