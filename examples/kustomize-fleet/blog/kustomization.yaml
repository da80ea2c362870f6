resources: [../base]
patches:
  - target: { kind: Shoot }
    patch: |
      - { op: replace, path: /metadata/name, value: blog }
      - { op: add, path: /spec/purpose, value: production }
