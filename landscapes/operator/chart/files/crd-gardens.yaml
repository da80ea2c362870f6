apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gardens.operator.gardener.cloud
spec:
  group: operator.gardener.cloud
  scope: Cluster
  names: { kind: Garden, plural: gardens }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: &open { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              required: [runtimeCluster, virtualCluster]
              properties:
                dns: *open
                extensions: { type: array, items: *open }
                runtimeCluster:
                  type: object
                  required: [networking, ingress, provider]
                  properties:
                    ingress: *open
                    provider: *open
                    settings: *open
                    networking:
                      type: object
                      required: [pods, services]
                      properties:
                        nodes: &ranges { type: array, items: { type: string } }
                        pods: *ranges
                        services: *ranges
                virtualCluster:
                  type: object
                  required: [dns, gardener, kubernetes, networking]
                  properties:
                    controlPlane: *open
                    dns: *open
                    etcd: *open
                    gardener: *open
                    maintenance: *open
                    kubernetes:
                      type: object
                      required: [version]
                      properties:
                        version: { type: string }
                        kubeAPIServer: *open
                    networking:
                      type: object
                      properties:
                        services: *ranges
