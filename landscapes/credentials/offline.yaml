# yaml-language-server: $schema=../../landscape.schema.json
# landscape.yaml with a snapshot in the place of the seed: for previews and plans that need no cluster.
apiVersion: shootwright/v1
kind: Landscape
clusters:
  seed-eu:
    snapshot: snapshot.yaml
seeds:
  - cluster: seed-eu
    syncMachineClassCredentials: true
