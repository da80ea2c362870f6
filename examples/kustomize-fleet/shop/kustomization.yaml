resources: [../base]
patches:
  - target: { kind: Shoot }
    patch: |
      - { op: replace, path: /metadata/name, value: shop }
      - { op: add, path: /spec/purpose, value: development }
