# On a cluster under networks. A RoleBinding in openshift-ovn-kubernetes is enough for the second role.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-networks-plan
rules:
  - apiGroups: [apps]
    resources: [daemonsets]
    resourceNames: [ovnkube-master, ovnkube-node]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [ovnkube-control-plane, network-operator]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [ovnkube-config]
    verbs: [get]
  - apiGroups: [operator.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  # For warnings about hosts that lack an IP family, and to say why a pod is stuck.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shootwright-networks-write
rules:
  - apiGroups: [apps]
    resources: [daemonsets]
    resourceNames: [ovnkube-master, ovnkube-node]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [ovnkube-control-plane]
    verbs: [patch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [ovnkube-config]
    verbs: [patch]
