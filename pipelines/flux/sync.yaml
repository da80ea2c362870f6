# Flux applies the fleet from the branch `applied`, which only merge.yaml moves.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: landscapes
  namespace: flux-system
spec:
  url: https://example.com/platform/landscapes.git
  ref:
    branch: applied
  interval: 1m
  secretRef:
    name: git
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: fleet-prod
  namespace: flux-system
spec:
  sourceRef:
    kind: GitRepository
    name: landscapes
  path: ./landscapes/prod/fleet
  interval: 1h
  # A removed file must not delete a Shoot.
  prune: false
  kubeConfig:
    secretRef:
      name: garden-kubeconfig
