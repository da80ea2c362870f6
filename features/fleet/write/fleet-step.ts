import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import type { Landscape } from "../../../config/landscape";
import { error } from "../../../findings/finding";
import { FindingsError, valueOrThrow } from "../../../findings/findings-error";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { listVisible } from "../../forecast/read/list-visible";
import type { Step, StepContext } from "../../shared/write/step";
import { manifestDigest } from "../plan/apply-body";
import { writtenObjects } from "../plan/fleet-objects";
import { type FleetWork, fleetWorkSchema } from "../plan/fleet-work";
import { markOf, STACK } from "../plan/marks";
import { milliseconds } from "../plan/waves";
import { readFleetManifests } from "../read/fleet-manifests";
import { FleetRun } from "./fleet-run";
import { eachOf, fleetKinds, objectNamed, release } from "./stored-object";

const placeSchema = z.object({ cluster: z.string(), namespaces: z.array(z.string()) });

/** The runs that have applied a fleet. Pulumi deletes a replaced resource afterwards, which must release nothing. */
const applied = new WeakMap<StepContext["clusters"], string>();

/** All objects of a fleet as one resource, so that Pulumi's state and a preview's time do not grow with each Shoot. */
export const fleetStep: Step<FleetWork> = {
  type: "shootwright:fleet:Rollout",
  inputs: fleetWorkSchema,
  ignoredInDiff: ["pending", "changes", "writes"],
  shownInDiff: "changes",
  // The plan of this very run has read the garden.
  pendingWork: async ({ pending }) => pending,
  locator: ({ cluster, namespaces }) => ({ cluster, namespaces }),

  async apply(work, context, outputs) {
    const { cluster, namespaces, waves, writes } = work;
    const [client, stack] = [await context.clusters.client(cluster), stackOf(context)];
    const manifests = plannedManifests(context.landscape, work);
    applied.set(context.clusters, cluster);
    // A project's member sees only the namespaces that the manifests name, so the plan may have missed these.
    const left = placeSchema.safeParse(outputs).data?.namespaces.filter((name) => !namespaces.includes(name)) ?? [];
    if (left.length > 0)
      await releaseAll(client, stack, left, ({ metadata }) => left.includes(metadata.namespace ?? ""));
    const inputs = { stack, namespaces, waves, timeoutMs: milliseconds(work.timeout), writes, manifests };
    await new FleetRun(client, inputs, context).run();
    return {};
  },

  async delete(outputs, context) {
    const { cluster, namespaces } = placeSchema.parse(outputs);
    if (applied.get(context.clusters) === cluster) return;
    await releaseAll(await context.clusters.client(cluster), stackOf(context), namespaces, () => true);
  },
};

function stackOf({ stack }: StepContext): string {
  if (stack === undefined) throw new Error("the fleet is applied by a stack only");
  return stack;
}

/** They are read again here, which keeps them out of Pulumi's state. Each must be the one that was planned. */
function plannedManifests(landscape: Landscape, { writes }: FleetWork): Map<string, KubeObject> {
  const wanted = Object.entries(writes).filter(([, { to }]) => to !== undefined);
  const section = wanted.length > 0 ? landscape.spec.fleet : undefined;
  const written = section && valueOrThrow(writtenObjects(valueOrThrow(readFleetManifests(landscape, section))));
  const entries = wanted.map(([label, { to }]): [string, KubeObject] => {
    const manifest = written?.get(label)?.manifest;
    if (manifest && manifestDigest(manifest) === to) return [label, manifest];
    const message = "its manifest has changed since this run's plan, so nothing was written";
    throw new FindingsError([
      error("not-written", label, message, "Run `pulumi up` again, and edit no file meanwhile."),
    ]);
  });
  return new Map(entries);
}

async function releaseAll(
  client: KubeClient,
  stack: string,
  namespaces: readonly string[],
  wanted: (object: KubeObject) => boolean,
): Promise<void> {
  const labels: string[] = [];
  for (const kind of fleetKinds) {
    const query = { namespaces: kind === kinds.cloudProfile ? [] : namespaces, ifServed: true };
    await listVisible(client, kind, query, (object) => {
      if (markOf(object, STACK) === stack && wanted(object)) labels.push(objectLabel(object));
    });
  }
  await eachOf(labels, (label) => release(client, objectNamed(label), stack));
}
