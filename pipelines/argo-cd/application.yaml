# Argo CD applies the fleet from the branch `applied`, which only ../flux/merge.yaml moves.
# It has no finalizer, so deleting it deletes no Shoot.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fleet-prod
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://example.com/platform/landscapes.git
    targetRevision: applied
    path: landscapes/prod/fleet
  destination:
    name: garden
  syncPolicy:
    automated:
      # A removed file must not delete a Shoot, and healing would undo maintenance without a check.
      prune: false
      selfHeal: false
    syncOptions: [ServerSideApply=true]
