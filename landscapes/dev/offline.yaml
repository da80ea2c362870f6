# yaml-language-server: $schema=../../landscape.schema.json
# landscape.yaml with a snapshot in the place of the seed: for previews and plans that need no cluster.
apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.140.5
clusters:
  seed-eu:
    snapshot: snapshot.yaml
seeds:
  - cluster: seed-eu
    shoots:
      - manifests: [cloudprofile.yaml, shoots/*.yaml]
        owner: stack
rolls:
  approved:
