# One stack for a whole landscape. Pulumi.prod.yaml in the repository names its landscape file.
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod
  namespace: landscapes
spec:
  serviceAccountName: shootwright
  stack: example/landscapes/prod
  projectRepo: https://example.com/platform/landscapes.git
  branch: refs/heads/main
  shallow: true
  gitAuth:
    accessToken:
      type: Secret
      secret: { name: git, key: token }
  envRefs:
    PULUMI_ACCESS_TOKEN:
      type: Secret
      secret: { name: pulumi, key: accessToken }
  # Each stands in the landscape file as kubeconfig: {secretConfig: KEY}.
  secretsRef:
    shootwright:runtime:
      type: Secret
      secret: { name: kubeconfigs, key: runtime }
    shootwright:seedEu:
      type: Secret
      secret: { name: kubeconfigs, key: seed-eu }
  # A key rotation makes no commit, and a refused run must not put off the next by up to a day.
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  # Every run reads the clusters by itself, and a destroy passes no gate.
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
