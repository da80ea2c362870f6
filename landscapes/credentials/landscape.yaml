# yaml-language-server: $schema=../../landscape.schema.json
# Keeps the cloud credentials of one seed's machine classes current. `npm start -- credentials` brings the seed.
apiVersion: shootwright/v1
kind: Landscape
clusters:
  seed-eu:
    kubeconfig: seed.kubeconfig
seeds:
  - cluster: seed-eu
    syncMachineClassCredentials: true
