# yaml-language-server: $schema=../../landscape.schema.json
apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.140.5
clusters:
  legacy: { kubeconfig: ./legacy.kubeconfig }
  runtime: { kubeconfig: ./runtime.kubeconfig } # May be the same cluster.
garden:
  cluster: runtime
  manifest: garden.yaml
  secrets:
    etcd-backup:
      hostPath: { secretConfig: backupFolder }
  operator:
    chart: ../operator/chart # Leave this line out for upstream's chart.
  migrateFrom:
    cluster: legacy
    until: prepare
    gardenlets:
      - { cluster: legacy, seed: soil }
    recoveryKit:
      file: recovery-kit.yaml.enc
      passphrase: { secretConfig: kitPassphrase }
