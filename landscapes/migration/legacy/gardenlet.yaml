apiVersion: apps/v1
kind: Deployment
metadata: { name: gardenlet }
spec:
  selector:
    matchLabels: { app: gardener, role: gardenlet }
  template:
    metadata:
      labels: { app: gardener, role: gardenlet }
    spec:
      containers:
        - name: gardenlet
          image: registry.example.org/gardener/gardenlet:v1.140.5
