apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: extensions.operator.gardener.cloud
spec:
  group: operator.gardener.cloud
  scope: Cluster
  names: { kind: Extension, plural: extensions }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              properties:
                deployment: { type: object, x-kubernetes-preserve-unknown-fields: true }
                resources:
                  type: array
                  items:
                    type: object
                    required: [kind, type]
                    properties:
                      kind: { type: string }
                      type: { type: string }
                      primary: { type: boolean }
