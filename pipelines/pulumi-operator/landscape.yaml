# One stack for a whole landscape. Pulumi.prod.yaml in the repository names its landscape file.
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod
  namespace: landscapes
  labels:
    shootwright/retry: "true"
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
  # A long rollout goes on in the next run, and a key rotation makes no commit. After failures, retry.yaml does this.
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  # Every run reads the clusters by itself, and a destroy passes no gate.
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
      # The landscape file names each by its path, such as /etc/kubeconfigs/garden. A mounted Secret follows a rotation,
      # while secretsRef is copied once for each pod, and so is a mount with subPath.
      podTemplate:
        spec:
          containers:
            - name: pulumi
              volumeMounts:
                - { name: kubeconfigs, mountPath: /etc/kubeconfigs, readOnly: true }
          volumes:
            - name: kubeconfigs
              secret:
                secretName: kubeconfigs
