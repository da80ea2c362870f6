# A made-up OVN-Kubernetes, cut down to what a conversion touches. The sandbox's cluster starts from it too.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: ovnkube-config
      namespace: openshift-ovn-kubernetes
    data:
      ovnkube.conf: |
        [default]
        mtu="1400"
        cluster-subnets="10.128.0.0/14/23"

        [kubernetes]
        service-cidrs="172.30.0.0/16"

        [hybridoverlay]
        # For the Windows nodes.
        cluster-subnets="10.132.0.0/14"
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: ovnkube-master
      namespace: openshift-ovn-kubernetes
      generation: 1
      annotations:
        networkoperator.openshift.io/ip-family-mode: single-stack
        release.openshift.io/version: 4.7.0
    spec:
      selector:
        matchLabels: { app: ovnkube-master }
      template:
        metadata:
          labels: { app: ovnkube-master }
          annotations:
            networkoperator.openshift.io/ip-family-mode: single-stack
        spec:
          nodeSelector: { node-role.kubernetes.io/master: "" }
          containers:
            - { name: northd, image: "example.org/ovn:4.7.0" }
            - { name: kube-rbac-proxy, image: "example.org/kube-rbac-proxy:0.8.0" }
            - {
                name: ovnkube-master,
                image: "example.org/ovn:4.7.0",
                args: [--config-file=/run/ovnkube-config/ovnkube.conf],
              }
    status:
      observedGeneration: 1
      desiredNumberScheduled: 2
      updatedNumberScheduled: 2
      numberAvailable: 2
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: ovnkube-node
      namespace: openshift-ovn-kubernetes
      generation: 1
      annotations:
        networkoperator.openshift.io/ip-family-mode: single-stack
        release.openshift.io/version: 4.7.0
    spec:
      selector:
        matchLabels: { app: ovnkube-node }
      template:
        metadata:
          labels: { app: ovnkube-node }
          annotations:
            networkoperator.openshift.io/ip-family-mode: single-stack
        spec:
          nodeSelector: { kubernetes.io/os: linux }
          containers:
            - { name: ovn-controller, image: "example.org/ovn:4.7.0" }
            - { name: kube-rbac-proxy, image: "example.org/kube-rbac-proxy:0.8.0" }
            - {
                name: ovnkube-node,
                image: "example.org/ovn:4.7.0",
                args: [--config-file=/run/ovnkube-config/ovnkube.conf],
              }
    status:
      observedGeneration: 1
      desiredNumberScheduled: 4
      updatedNumberScheduled: 4
      numberAvailable: 4
