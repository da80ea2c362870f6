# yaml-language-server: $schema=../../landscape.schema.json
# The new seed starts pools at hash version 2, so the shoot would roll if its pool-hashes secret stayed behind.
apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.140.5
clusters:
  seed-old: { kubeconfig: old.kubeconfig }
  seed-new: { kubeconfig: new.kubeconfig }
seeds:
  - cluster: seed-new
    shoots:
      - manifests: [../dev/cloudprofile.yaml, ../dev/shoots]
        owner: stack
        migrateFrom: { cluster: seed-old }
