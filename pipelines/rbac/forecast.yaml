# On a seed: the forecast of shoots that gardenlet owns, and a snapshot for it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-forecast
rules:
  - apiGroups: [extensions.gardener.cloud]
    resources: [clusters, workers]
    verbs: [list]
  - apiGroups: [machine.sapcloud.io]
    resources: [machines]
    verbs: [list]
  # The list names this one secret in a field selector, so no other can be read.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [worker-pools-operatingsystemconfig-hashes]
    verbs: [list]
  # Optional: the image of a provider extension tells the release that runs. Add the name of any other provider's.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames:
      - gardener-extension-provider-alicloud
      - gardener-extension-provider-aws
      - gardener-extension-provider-azure
      - gardener-extension-provider-gcp
      - gardener-extension-provider-openstack
    verbs: [list]
