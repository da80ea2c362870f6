apiVersion: v2
name: gardener-operator
description: Stands in for upstream's chart in the sandbox. Its image does not exist, and its CRDs know few fields.
version: 0.1.0
