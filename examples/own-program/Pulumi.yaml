name: own-program
description: A Pulumi program that uses Shootwright as a library
runtime: nodejs
plugins:
  providers:
    - name: shootwright
      path: plugin
