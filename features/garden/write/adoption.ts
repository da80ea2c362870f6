import { z } from "zod";
import { awaitsTakeover, takeOverFields } from "../../../cluster/field-ownership";
import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { FindingsError } from "../../../findings/findings-error";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import type { Step } from "../../shared/write/step";
import { claimedObjects, gitOpsFindings, releasedObjects } from "../plan/adoption";
import type { HelmRelease } from "../plan/live-garden";
import { readHelmReleasesOf } from "../read/helm-release";
import { readInstallation } from "../read/read-live-garden";

const inputs = z.object({ cluster: z.string(), extensions: z.array(z.string()) });

export type AdoptionInputs = z.infer<typeof inputs>;

/**
 * No other installer has a hold on the operator or the Garden. `helm uninstall` would delete them both, whatever their
 * labels say by then, so Helm's record of the release is removed in its place.
 */
export const adoptionStep: Step<AdoptionInputs> = {
  type: "shootwright:garden:Adoption",
  inputs,
  ignoredInDiff: ["extensions"],

  async pendingWork({ cluster, extensions }, { clusters }) {
    const { claimed, releases } = await read(await clusters.source(cluster), extensions);
    const held = [
      ...releases.map(({ name }) => `Helm release ${name}`),
      ...claimed.filter(awaitsTakeover).map(objectLabel),
    ];
    return held.length > 0 ? `to be taken over: ${held.join(", ")}` : undefined;
  },

  async apply({ cluster, extensions }, { clusters, log }) {
    const client = await clusters.client(cluster);
    const { claimed, releases } = await read(client, extensions);
    const refusals = gitOpsFindings(claimed);
    if (refusals.length > 0) throw new FindingsError(refusals);
    const released = releasedObjects(releases);
    for (const object of [...released, ...claimed.filter(awaitsTakeover)]) await takeOverFields(client, object);
    for (const { namespace, name, records } of releases) {
      for (const record of records) {
        const live = await client.get(kinds.secret, { namespace, name: record });
        if (live) await client.delete(kinds.secret, live.metadata, live.metadata);
      }
      log("info", `removed the record of Helm release ${namespace}/${name}; its objects stay`);
    }
    return {};
  },
};

async function read(
  source: ObjectSource,
  extensions: readonly string[],
): Promise<{ claimed: KubeObject[]; releases: HelmRelease[] }> {
  const claimed = claimedObjects(await readInstallation(source), extensions);
  return { claimed, releases: await readHelmReleasesOf(source, claimed) };
}
