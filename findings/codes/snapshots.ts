export const snapshotCodes = {
  "snapshot-empty": "The snapshot is an empty file",
  "snapshot-misnamed": "A `--snapshot` value names no usable folder, or a cluster that is unknown or named already",
  "snapshot-too-old":
    "The snapshot is older than `--max-snapshot-age`, or dated in the future. An error with `--check`",
  "snapshot-incomplete": "The plan needs objects that were not read when the snapshot was taken",
  "snapshot-in-update": "`pulumi up` was given a snapshot, which serves previews only",
  "snapshot-of-failing-plan": "The plan had errors when the snapshot was taken, and may have read less for them",
  "nothing-to-save": "The plan reads no cluster that has a kubeconfig",
  "migration-not-judged": "A snapshot holds no keys, so the migration's stage and checks are unknown",
};
