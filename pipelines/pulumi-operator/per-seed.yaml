# A large landscape as one stack for the garden and one for each seed, each with a landscape file of its own.
# None has prerequisites: a garden that fails must not hold up a seed's credentials.
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod-garden
  namespace: landscapes
spec:
  serviceAccountName: shootwright
  stack: example/landscapes/prod-garden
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
  secretsRef:
    shootwright:runtime:
      type: Secret
      secret: { name: kubeconfigs, key: runtime }
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
---
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod-seed-eu
  namespace: landscapes
spec:
  serviceAccountName: shootwright
  stack: example/landscapes/prod-seed-eu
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
  secretsRef:
    shootwright:seedEu:
      type: Secret
      secret: { name: kubeconfigs, key: seed-eu }
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
---
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod-seed-us
  namespace: landscapes
spec:
  serviceAccountName: shootwright
  stack: example/landscapes/prod-seed-us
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
  secretsRef:
    shootwright:seedUs:
      type: Secret
      secret: { name: kubeconfigs, key: seed-us }
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
