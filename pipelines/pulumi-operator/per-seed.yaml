# A large landscape as one stack for the garden and one for each seed, each with a landscape file of its own.
# None has prerequisites: a garden that fails must not hold up a seed's credentials.
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod-garden
  namespace: landscapes
  labels:
    shootwright/retry: "true"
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
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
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
                items:
                  - { key: runtime, path: runtime }
---
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod-seed-eu
  namespace: landscapes
  labels:
    shootwright/retry: "true"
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
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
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
                items:
                  - { key: garden, path: garden }
                  - { key: seed-eu, path: seed-eu }
---
apiVersion: pulumi.com/v1
kind: Stack
metadata:
  name: prod-seed-us
  namespace: landscapes
  labels:
    shootwright/retry: "true"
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
  continueResyncOnCommitMatch: true
  resyncFrequencySeconds: 600
  retryMaxBackoffDurationSeconds: 600
  refresh: false
  destroyOnFinalize: false
  workspaceTemplate:
    spec:
      image: pulumi/pulumi:3.248.0-nonroot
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
                items:
                  - { key: garden, path: garden }
                  - { key: seed-us, path: seed-us }
