# A kubeconfig for the cluster that a pod runs in, as its service account. It holds no secret, and may be committed.
apiVersion: v1
kind: Config
current-context: here
contexts:
  - name: here
    context: { cluster: here, user: pod }
clusters:
  - name: here
    cluster:
      server: https://kubernetes.default.svc
      certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
users:
  - name: pod
    user:
      tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
