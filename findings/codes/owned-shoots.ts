export const ownedShootCodes = {
  "gardenlet-active": "A gardenlet still reconciles the shoot",
  "cluster-object-missing": "The seed has no Cluster object for the Shoot",
  "configs-without-manifest": "A namespace holds the stack's OperatingSystemConfigs, but its Shoot is not listed",
  "ca-bundle-missing": "The shoot's namespace has no CA bundle secret",
  "api-server-unknown": "Neither the Cluster nor a DNSRecord tells the API server's address",
  "not-delivered": "Running nodes use the cloud-config downloader, to which the stack delivers nothing",
  "agent-loses-access": "Node agents use the shared token, whose roles end with Gardener 1.123",
  "extension-skips-shoot": "The shoot's last operation is Failed, so the operating system extension will not answer",
  "kubelet-ahead-of-api-server":
    "A pool would run a newer kubelet than the API server, which the stack does not upgrade",
  "hand-back-without-secret": "The pool-hashes secret is missing or was edited, so gardenlet would compute other keys",
  "old-key-left-behind": "Machines or the Worker use an older key, which a move does not take along",
  "shoot-state-missing": "`restoreFrom` has no ShootState of the shoot",
  "move-to-same-seed": "`migrateFrom` names the seed that the shoot is listed under",
  "move-source-empty": "The seed under `migrateFrom` holds nothing of the shoot",
};
