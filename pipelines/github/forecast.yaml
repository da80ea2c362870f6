# Comments on each pull request with its plan, and fails while a disruption is not approved.
# It reads the snapshots that up.yaml has cached, so the pull request's code gets no secret and reaches no cluster.
name: Forecast
on: pull_request
permissions: {}
concurrency:
  group: forecast-${{ github.event.pull_request.number }}
  cancel-in-progress: true
env:
  STACK: prod
jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/cache/restore@v4
        with:
          path: snapshots
          key: snapshots-${{ env.STACK }}-${{ github.run_id }}
          restore-keys: snapshots-${{ env.STACK }}-
      - name: Plan
        shell: bash
        run: |
          npx --no-install shootwright plan --landscape "landscapes/$STACK/landscape.yaml" \
            --snapshot snapshots --max-snapshot-age 6h --check --output markdown |
            tee plan.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: plan
          path: plan.md
          retention-days: 1
          overwrite: true

  # The one job that may write runs none of the pull request's code. A fork's plan is in the run's summary alone.
  comment:
    needs: plan
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: plan
      - run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file plan.md
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
