# yaml-language-server: $schema=../../landscape.schema.json
# An IPv4 cluster at OVN-Kubernetes 4.7.0 is to gain IPv6 and a new release. `npm start -- dual-stack` brings the cluster.
apiVersion: shootwright/v1
kind: Landscape
clusters:
  runtime:
    kubeconfig: runtime.kubeconfig
networks:
  - cluster: runtime
    clusterNetwork:
      - { cidr: 10.128.0.0/14, hostPrefix: 23 }
      - { cidr: "fd01::/48", hostPrefix: 64 }
    serviceNetwork: [172.30.0.0/16, "fd02::/112"]
    release: { version: 4.7.1, image: "example.org/ovn:4.7.1" }
