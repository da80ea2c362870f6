config:
  shootwright:landscape: ../../landscapes/dev/offline.yaml
