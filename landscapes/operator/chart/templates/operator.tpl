{{- $config := printf "gardener-operator-%s" (toYaml .Values.config | sha256sum | trunc 8) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $config }}
  namespace: {{ .Release.Namespace }}
immutable: true
data:
  config.yaml: {{ toYaml .Values.config | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gardener-operator
  namespace: {{ .Release.Namespace }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels: {app: gardener, role: operator}
  template:
    metadata:
      labels: {app: gardener, role: operator, release: {{ .Release.Name | quote }}}
    spec:
      containers:
        - name: gardener-operator
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
          {{- with .Values.env }}
          env: {{ toJson . }}
          {{- end }}
          volumeMounts: [{name: config, mountPath: /config}]
      volumes:
        - name: config
          configMap:
            name: {{ $config }}
