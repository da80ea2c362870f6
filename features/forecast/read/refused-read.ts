import { ApiError, ClusterError } from "../../../cluster/api-error";
import { EntryError } from "../../../cluster/entry-error";
import type { ObjectSource } from "../../../cluster/object-source";

const GROUPS = { garden: "core.gardener.cloud", seed: "extensions.gardener.cloud" } as const;
type Role = keyof typeof GROUPS;

const GIVE_AS: Readonly<Record<Role, string>> = {
  garden: "Give it with --garden-kubeconfig, or as fleet.cluster in a landscape file.",
  seed: "Give it with --kubeconfig, or under seeds in a landscape file.",
};

const WITHOUT_RIGHTS: Readonly<Record<Role, string>> = {
  garden:
    "A forecast from the garden needs list on shoots, namespacedcloudprofiles and cloudprofiles in core.gardener.cloud. " +
    "A project's viewers have that in its namespace: give a manifest of one of its Shoots, or run forecast with -n. " +
    "A seed (--kubeconfig) would do too, and --base alone needs no cluster.",
  seed:
    "A forecast from a seed needs list on clusters.extensions.gardener.cloud and on the pool-hashes secrets. " +
    "The garden would do too, with a project viewer's rights: --garden-kubeconfig.",
};

/** Says of a 403 or 404 what would do. A cluster in the wrong role answers with either, so its API groups decide. */
export async function explainRefusal(error: unknown, source: ObjectSource, role: Role): Promise<unknown> {
  if (!(error instanceof ApiError && [403, 404].includes(error.status))) return error;
  const other = role === "seed" ? "garden" : "seed";
  const groups = await source.apiGroups?.().catch((failure) => {
    if (!(failure instanceof ClusterError)) throw failure;
  });
  if (groups?.includes(GROUPS[other]) && !groups.includes(GROUPS[role])) {
    const what = `it is a ${other}'s kubeconfig, but was given as a ${role}'s`;
    return new EntryError(`${source.label}: ${what}: the cluster has no ${GROUPS[role]}`, { fix: GIVE_AS[other] });
  }
  return error.status === 403 ? new EntryError(error.message, { fix: WITHOUT_RIGHTS[role] }) : error;
}
