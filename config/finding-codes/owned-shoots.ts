export const ownedShootCodes = {
  "gardenlet-active": "A gardenlet still reconciles the shoot",
  "cluster-object-missing": "The seed has no Cluster object for the Shoot",
  "configs-without-manifest": "A namespace holds the stack's OperatingSystemConfigs, but its Shoot is not listed",
  "ca-bundle-missing": "The shoot's namespace has no CA bundle secret",
  "api-server-unknown": "Neither the Cluster nor a DNSRecord tells the API server's address",
  "hand-back-without-secret": "The pool-hashes secret is missing or was edited, so gardenlet would compute other keys",
  "shoot-state-missing": "`restoreFrom` has no ShootState of the shoot",
  "move-to-same-seed": "`migrateFrom` names the seed that the shoot is listed under",
  "move-source-empty": "The seed under `migrateFrom` holds nothing of the shoot",
};
