# On each merge: checks the plan against the clusters, applies the Shoots only if it passes, and then runs the stack.
name: Merge
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions: {}
# A later merge waits, so that nothing comes between a check and its apply.
concurrency:
  group: merge-prod
  cancel-in-progress: false
env:
  STACK: prod
jobs:
  shoots:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: prod
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          # A re-run of an old run must not apply old Shoots.
          ref: main
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - name: Write the kubeconfigs
        run: |
          umask 077
          printenv SEED_KUBECONFIG > "landscapes/$STACK/seed.kubeconfig"
          printenv GARDEN_KUBECONFIG > "$RUNNER_TEMP/garden.kubeconfig"
        env:
          SEED_KUBECONFIG: ${{ secrets.SEED_KUBECONFIG }}
          GARDEN_KUBECONFIG: ${{ secrets.GARDEN_KUBECONFIG }}
      - name: Plan
        shell: bash
        run: |
          npx --no-install shootwright plan --landscape "landscapes/$STACK/landscape.yaml" --check --output markdown |
            tee -a "$GITHUB_STEP_SUMMARY"
      - name: Apply the Shoots
        run: kubectl --kubeconfig "$RUNNER_TEMP/garden.kubeconfig" apply --recursive --filename "landscapes/$STACK/shoots"

  up:
    needs: shoots
    permissions:
      contents: read
    uses: ./.github/workflows/up.yaml
    secrets: inherit
