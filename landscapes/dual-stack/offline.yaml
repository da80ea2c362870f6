# yaml-language-server: $schema=../../landscape.schema.json
# landscape.yaml with a snapshot in the place of the cluster: for previews and plans that need none.
apiVersion: shootwright/v1
kind: Landscape
clusters:
  runtime:
    snapshot: snapshot.yaml
networks:
  - cluster: runtime
    clusterNetwork:
      - { cidr: 10.128.0.0/14, hostPrefix: 23 }
      - { cidr: "fd01::/48", hostPrefix: 64 }
    serviceNetwork: [172.30.0.0/16, "fd02::/112"]
    release: { version: 4.7.1, image: "example.org/ovn:4.7.1" }
