# yaml-language-server: $schema=../../landscape.schema.json
# One seed with one shoot, whose node configuration the stack owns. `npm start` and `npm run sandbox` bring the seed.
apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.140.5
clusters:
  seed-eu:
    kubeconfig: seed.kubeconfig
seeds:
  - cluster: seed-eu
    shoots:
      - manifests: [cloudprofile.yaml, shoots/*.yaml]
        owner: stack
rolls:
  approved:
