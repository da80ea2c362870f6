name: shootwright
description: One Gardener landscape
runtime:
  name: nodejs
  options:
    # tsx caches what it compiles; Pulumi's own ts-node would compile every file on every run.
    typescript: false
    nodeargs: --require ./bin/typescript.js
# Without this, Pulumi would run what package.json exports to other projects.
main: index.ts
plugins:
  providers:
    - name: shootwright
      path: bin/plugin
