# A GitHub workflow. On each merge it checks the plan against the garden, and only then moves the branch `applied`,
# which Flux or Argo CD follows.
name: Merge
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions: {}
# A later merge waits, so that nothing comes between a check and its push.
concurrency:
  group: merge-prod
  cancel-in-progress: false
env:
  STACK: prod
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: prod
    permissions:
      contents: read
    outputs:
      commit: ${{ steps.plan.outputs.commit }}
    steps:
      - uses: actions/checkout@v5
        with:
          # A re-run of an old run must not check old Shoots.
          ref: main
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - name: Write the kubeconfig
        run: umask 077 && printenv GARDEN_KUBECONFIG > "landscapes/$STACK/garden.kubeconfig"
        env:
          GARDEN_KUBECONFIG: ${{ secrets.GARDEN_KUBECONFIG }}
      - name: Plan
        id: plan
        shell: bash
        run: |
          echo "commit=$(git rev-parse HEAD)" >> "$GITHUB_OUTPUT"
          npx --no-install shootwright plan --landscape "landscapes/$STACK/landscape.yaml" --check --output markdown |
            tee -a "$GITHUB_STEP_SUMMARY"

  # The one job that may push runs none of the repository's code.
  promote:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    environment: prod
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          # The commit that was checked, though main may have moved on.
          ref: ${{ needs.check.outputs.commit }}
          # Without the history, Git cannot see that the push is a fast-forward, and refuses it.
          fetch-depth: 0
          ssh-key: ${{ secrets.APPLIED_DEPLOY_KEY }}
      - name: Push
        run: git push origin HEAD:refs/heads/applied
