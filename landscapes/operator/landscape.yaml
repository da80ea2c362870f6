# yaml-language-server: $schema=../../landscape.schema.json
apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.140.5
clusters:
  runtime: { kubeconfig: ./runtime.kubeconfig }
garden:
  cluster: runtime
  manifest: garden.yaml
  extensions: [extensions.yaml]
  secrets:
    etcd-backup:
      accessKey: { secretConfig: backupAccessKey }
  operator:
    chart: ./chart # Leave this line out for upstream's chart.
    values: { replicaCount: 1 }
  new: true
