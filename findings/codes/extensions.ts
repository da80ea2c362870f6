export const extensionCodes = {
  "unknown-extension": "A release is given for a provider type that is not known and that no live shoot has",
  "extension-release-unknown": "What a release of a provider extension hashes is not known",
  "extension-release-assumed": "Nothing tells the release that runs, so it is taken to be the next one",
  "extension-release-unreadable": "An Extension or ControllerDeployment names no release in a tag",
  "extension-release-conflict": "Two different releases of one extension are given as the next",
  "extension-needs-hash-version-2": "The next release of an extension fails on a pool that is at hash version 1",
  "newer-than-known": "`verify` checks a Gardener or an extension that is newer than any known by the newest rules",
};
