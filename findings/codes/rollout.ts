export const rolloutCodes = {
  "wave-empty": "No shoot of the fleet is in this wave",
  "other-stack": "Another stack applies this object",
  "applied-by-gitops": "A GitOps controller applies this object too, or did so until now",
  "maintenance-kept": "Maintenance has raised a version that the manifest pins, and the stack leaves it there",
  "kind-not-applied": "The fleet's manifests hold objects of a kind that the stack does not apply",
  "delete-refused": "`fleet.delete` names a Shoot that still has a manifest",
  "delete-done": "`fleet.delete` names a Shoot that does not exist",
  "not-written": "The object or its outcome has changed since the plan, or the garden refused it",
  "stored-otherwise": "The garden stored another spec than its dry run showed, and that one is not approved",
  "rollout-halted": "A shoot of the rollout has failed, or is still failing when the time is up",
  "fleet-not-applied": "`shootwright status` was given a landscape whose stack applies no fleet",
  "wave-unproven": "The rollout goes past a wave in which no node runs the change yet",
};
