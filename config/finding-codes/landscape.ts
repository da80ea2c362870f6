export const landscapeCodes = {
  "landscape-count": "The landscape file does not hold exactly one document",
  "cluster-unknown": "A name is not listed under `clusters`",
  "cluster-unreadable": "A cluster cannot be reached, or refuses a read",
  "seed-duplicate": "One cluster is listed twice under `seeds`",
  "shoot-listed-twice": "Two entries under `shoots` find one Shoot",
  "gardener-version-missing": "The Garden, or a seed with shoots, has no `gardenerVersion`",
  "no-seeds": "The landscape has no seed to forecast",
  "manifests-beside-owned": "Manifests are given on the command line for a landscape whose stack owns shoots",
  "garden-missing": "The command needs a `garden` section, and the landscape has none",
  "file-exists": "`init` would overwrite a file",
  "file-unwritable": "A snapshot cannot be written",
  "record-unreadable": "A record that the stack keeps in a cluster, of a pool or of a migration, cannot be read",
};
