# The operator gives a Stack up after three failed runs in a row, and a shut gate fails each run on purpose.
# A new value of this annotation starts another run and resets the count.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: shootwright-retry
  namespace: landscapes
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: 120
      template:
        spec:
          serviceAccountName: shootwright-retry
          restartPolicy: Never
          containers:
            - name: annotate
              image: registry.k8s.io/kubectl:v1.34.3
              args:
                - annotate
                - stacks.pulumi.com
                - --selector=shootwright/retry=true
                - --overwrite
                - pulumi.com/reconciliation-request=$(POD_NAME)
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef: { fieldPath: metadata.name }
              securityContext:
                runAsNonRoot: true
                runAsUser: 65532
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shootwright-retry
  namespace: landscapes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shootwright-retry
  namespace: landscapes
rules:
  - { apiGroups: [pulumi.com], resources: [stacks], verbs: [get, list, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shootwright-retry
  namespace: landscapes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shootwright-retry
subjects:
  - kind: ServiceAccount
    name: shootwright-retry
    namespace: landscapes
