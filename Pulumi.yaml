name: shootwright
description: One Gardener landscape
runtime:
  name: nodejs
  options:
    # tsx caches what it compiles; Pulumi's own ts-node would compile every file on every run.
    typescript: false
    nodeargs: --require ./bin/typescript.js
plugins:
  providers:
    - name: shootwright
      path: bin/plugin
