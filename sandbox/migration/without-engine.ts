import path from "node:path";
import { Clusters } from "../../cluster/clusters";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { readLandscape } from "../../config/read-landscape";
import { targetGardenOf } from "../../features/migration/plan/target-garden";
import type { RestoreInputs } from "../../features/migration/write/steps";
import type { StepContext } from "../../features/shared/write/step";
import { FindingsError } from "../../findings/findings-error";
import { installCrds, readManifests } from "../cluster/crds";
import { checkout } from "../folders";
import { createObjects, namespace } from "./create-objects";
import { workloadSpec } from "./druid";
import { secret } from "./legacy-objects";
import type { Rehearsal } from "./rehearsal";

/** Puts in place what the stack would declare before the migration's own steps. */
export async function installOperator({ runtime: { client }, setting }: Rehearsal): Promise<void> {
  const crds = ["gardens", "extensions"].map((name) =>
    path.join(checkout, `landscapes/operator/chart/files/crd-${name}.yaml`),
  );
  await installCrds(client, crds.flatMap(readManifests));
  await createObjects(client, [namespace("garden"), secret("etcd-backup", { hostPath: setting.buckets })]);
  const spec = workloadSpec("gardener-operator", { app: "gardener", role: "operator" }, "v1.140.5");
  await client.create(kinds.deployment, { metadata: { namespace: "garden", name: "gardener-operator" }, spec });
}

/** What the plugin would hand a step, from the landscape file as it is now. Close the context's `clusters` when done. */
export function stepArguments(rehearsal: Rehearsal): [RestoreInputs, StepContext] {
  const { value: landscape, findings } = readLandscape(rehearsal.landscape.path());
  const [manifest] = readManifests(rehearsal.landscape.path("garden.yaml"));
  const garden = landscape?.spec.garden;
  if (!landscape || !garden?.migrateFrom || !manifest) throw new FindingsError(findings);
  const secrets = { get: (key: string) => rehearsal.secrets[key], howToSet: (key: string) => `set ${key}` };
  const clusters = new Clusters(landscape, secrets);
  const target = targetGardenOf(manifest, landscape.spec.gardenerVersion ?? "");
  return [
    { cluster: garden.cluster, from: garden.migrateFrom, target, manifest, gardenTimeoutSeconds: 120 },
    {
      landscape,
      clusters,
      secrets,
      progress: () => {},
      log: () => {},
      listOnce: async (cluster, kind, query) => listAll(await clusters.source(cluster), kind, query),
    },
  ];
}
