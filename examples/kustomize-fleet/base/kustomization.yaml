resources: [shoot.yaml]
