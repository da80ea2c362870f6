export const gardenSourceCodes = {
  "admission-dry-run": "The garden's dry run has judged these manifests",
  "admission-modelled": "The model of admission has judged these manifests, and why no dry run has",
  "garden-refuses": "The garden's dry run refuses the manifest, in the server's own words",
  "refused-until-applied": "The dry run refuses a Shoot whose profile or binding the same change edits or adds",
  "projects-not-read": "Shoots may be listed in some projects only",
  "hash-versions-not-read":
    "Before Gardener 1.146, only a seed tells the keys and whether its pool-hashes secrets are sound",
  "edits-held": "`confineSpecUpdateRollout` holds edits that the garden has accepted",
  "edits-may-be-held": "The garden does not show whether `confineSpecUpdateRollout` holds any edit",
  "reconcile-pending": "gardenlet has not carried out an earlier change, and no seed tells what that does",
  "base-as-live": "Without a cluster, `--base` stands for the live Shoots",
  "kustomize-missing": "Neither `kustomize` nor `kubectl` is there to render a folder",
  "kustomize-failed": "A kustomization cannot be rendered",
};
