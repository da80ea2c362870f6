# Runs the stack on each merge, which applies the fleet in its waves. The hourly run goes on with a long rollout, and
# mends a rotated key, which makes no commit. Then it takes the snapshots that pull requests are checked against.
name: Up
on:
  push:
    branches: [main]
  workflow_dispatch:
  schedule:
    - cron: "17 * * * *"
permissions: {}
env:
  STACK: prod
jobs:
  up:
    runs-on: ubuntu-24.04
    # Well above fleet.timeout, after which up ends by itself.
    timeout-minutes: 120
    environment: prod
    permissions:
      contents: read
    # Never cancelled: that could leave the stack locked.
    concurrency:
      group: stack-prod
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v5
        with:
          # Runs may start out of order, and a waiting one gives way to a later one, so each takes the newest commit.
          ref: main
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: pulumi/actions@v6
        with:
          pulumi-version: 3.248.0
      - run: npm ci
      - name: Write the kubeconfig
        run: umask 077 && printenv GARDEN_KUBECONFIG > "landscapes/$STACK/garden.kubeconfig"
        env:
          GARDEN_KUBECONFIG: ${{ secrets.GARDEN_KUBECONFIG }}
      - name: Up
        run: pulumi up --yes --non-interactive --stack "$STACK"
        env:
          # Emptied after the job. The Kubernetes provider leaves a copy of its kubeconfig there.
          TMPDIR: ${{ runner.temp }}
          # For a self-managed backend: PULUMI_BACKEND_URL, PULUMI_CONFIG_PASSPHRASE and the bucket's credentials.
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}

      # Also after a refused run: the pull request that mends it needs a fresh snapshot.
      - uses: actions/cache/restore@v4
        if: ${{ !cancelled() }}
        with:
          path: snapshots
          key: snapshots-${{ env.STACK }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: snapshots-${{ env.STACK }}-
      - name: Snapshot
        if: ${{ !cancelled() }}
        run: npx --no-install shootwright snapshot --landscape "landscapes/$STACK/landscape.yaml" --to snapshots
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: snapshots
          key: snapshots-${{ env.STACK }}-${{ github.run_id }}-${{ github.run_attempt }}
