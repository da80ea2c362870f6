import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ApiError } from "../../../cluster/api-error";
import { fieldManager } from "../../../cluster/field-manager";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import type { Rolls } from "../../../config/rolls";
import { valueOrThrow } from "../../../findings/findings-error";
import type { CloudProfile } from "../../../objects/cloud-profile";
import type { KubeObject, ObjectRef } from "../../../objects/kube-object";
import { type Shoot, shootSchema } from "../../../objects/shoot";
import type { Forecast } from "../../forecast/plan/forecast";
import type { Manifest } from "../../forecast/plan/inputs";
import { type GardenShoot, gardenShootOf } from "../../forecast/plan/live-garden";
import { operationsOf } from "../../forecast/plan/operations";
import { type DryRun, dryRunShoot } from "../../forecast/read/dry-run";
import { applyBody, shootOfBody, withResolvedVersions } from "../plan/apply-body";
import { causedByWrite, forecastWrite, judgeWrite, nodesOf } from "../plan/judge-write";
import { ROLLOUT, type Roll, rolloutMarkOf, rolloutPatch } from "../plan/marks";
import { deletionConsent } from "../plan/ownership";
import { type PlannedWrite, whyOutdated } from "../plan/planned-write";
import { applyOver, patchMetadata } from "./stored-object";

export interface ShootWriter {
  readonly client: KubeClient;
  readonly stack: string;
  /** What this run claims a Shoot with. */
  readonly claim: string;
  readonly rolls: Rolls;
  readonly profiles: readonly CloudProfile[];
  /** Until this time a refusal is tried again: admission reads the profiles that were just written from a cache. */
  readonly cacheLagsUntil: number;
}

export type Outcome =
  /** It is as the manifest says. */
  | { readonly outcome: "stored" }
  /** Another run has taken the claim away, so the bounds must be checked again. */
  | { readonly outcome: "unclaimed" }
  /** Approved, but not as planned: it takes its place in its wave with these. */
  | {
      readonly outcome: "requeued";
      readonly cleared: Record<string, number>;
      readonly nodes: number | undefined;
      readonly next: Shoot;
    }
  | { readonly outcome: "blocked"; readonly why: string }
  /** The garden stored something else than its dry run had shown, and that is not approved. */
  | { readonly outcome: "deviated"; readonly why: string };

const blocked = (why: string): Outcome => ({ outcome: "blocked", why });

/** Reads, dry-runs, forecasts the result, and writes if the Shoot is still the one that was read; else starts over. */
export function writeShoot(writer: ShootWriter, written: KubeObject, planned: PlannedWrite): Promise<Outcome> {
  const { client, stack, claim, rolls, profiles } = writer;
  return retryOnConflict(async (): Promise<Outcome> => {
    const object = await client.get(kinds.shoot, written.metadata);
    const applied = applyBody(written, object, stack);
    const { body, differs } = applied;
    if (!differs) return { outcome: "stored" };
    const outdated = whyOutdated(planned, object, stack);
    if (outdated) return blocked(outdated);
    if (object && planned.queued && rolloutMarkOf(object).claim !== claim) return { outcome: "unclaimed" };

    const stored = object && valueOrThrow(gardenShootOf(object));
    const manifest = { shoot: shootOfBody(applied), document: { value: body } };
    const tried = await dryRun(writer, manifest, stored);
    if (tried.outcome !== "admitted")
      return blocked(`the garden refuses it: ${"message" in tried ? tried.message : ""}`);
    const exact = withResolvedVersions(body, tried.object);
    if (!object || !stored) {
      await applyOver(client, kinds.shoot, exact, { stored: undefined, tried: tried.object });
      return { outcome: "stored" };
    }

    const forecastOf = (admitted: typeof tried): Forecast =>
      forecastWrite({
        stored,
        manifest: { ...manifest, admitted },
        profiles,
        gardener: planned.gardener,
        now: new Date(),
      });
    const seed = stored.shoot.status?.seedName ?? stored.shoot.spec.seedName ?? "unscheduled";
    const forecast = forecastOf(tried);
    const judged = judgeWrite(forecast, planned, seed, rolls);
    if (judged.verdict === "unapproved") return blocked(judged.why);
    if (judged.verdict === "approved") {
      const pools = causedByWrite(forecast.pools);
      const nodes = pools.length > 0 ? pools.reduce((sum, pool) => sum + nodesOf(pool), 0) : undefined;
      return { outcome: "requeued", cleared: judged.cleared, nodes, next: tried.shoot };
    }

    const roll = planned.queued && rollOf(object, tried.shoot, planned.queued.nodes);
    const annotations = { ...exact.metadata.annotations, ...(roll && { [ROLLOUT]: JSON.stringify({ roll }) }) };
    const marked = { ...exact, metadata: { ...exact.metadata, annotations } };
    const result = await applyOver(client, kinds.shoot, marked, { stored: object, tried: tried.object });
    if (isDeepStrictEqual(result.spec, tried.object.spec)) return { outcome: "stored" };
    const late = judgeWrite(
      forecastOf({ ...tried, object: result, shoot: shootSchema.parse(result) }),
      planned,
      seed,
      rolls,
    );
    return late.verdict === "unapproved" ? { outcome: "deviated", why: late.why } : { outcome: "stored" };
  });
}

async function dryRun(writer: ShootWriter, manifest: Manifest, stored: GardenShoot | undefined): Promise<DryRun> {
  for (;;) {
    const tried = await dryRunShoot(writer.client, manifest, stored, { manager: fieldManager });
    if (tried.outcome !== "refused" || Date.now() > writer.cacheLagsUntil) return tried;
    await sleep(200);
  }
}

/** A confined edit, a waiting operation and `maintain` leave the generation as it is. Maintenance raises it later. */
function rollOf(stored: KubeObject, next: Shoot, nodes: number): Roll {
  const { generation = 0 } = next.metadata;
  const written = new Date().toISOString();
  if (generation !== stored.metadata.generation) return { nodes, generation, written };
  const operations = operationsOf(next);
  if (operations.some(({ name }) => name === "maintain")) return { nodes, generation: generation + 1, written };
  const waits = operations.some(({ annotation }) => annotation.startsWith("maintenance."));
  const inWindow = waits || next.spec.maintenance?.confineSpecUpdateRollout;
  return inWindow ? { nodes, generation: generation + 1, written, inWindow } : { nodes, generation, written };
}

const CONFIRMATION = "confirmation.gardener.cloud/deletion";

/** The claim stays until the Shoot is being deleted, so that no other run finds its place in the bounds free. */
export function deleteShoot(
  { client, stack, claim, rolls }: ShootWriter,
  ref: ObjectRef,
  planned: PlannedWrite,
): Promise<Outcome> {
  return retryOnConflict(async (): Promise<Outcome> => {
    const stored = await client.get(kinds.shoot, ref);
    if (!stored) return { outcome: "stored" };
    const outdated = whyOutdated(planned, stored, stack);
    if (outdated) return blocked(outdated);
    if (stored.metadata.deletionTimestamp) return { outcome: "stored" };
    const { id } = deletionConsent(stored);
    if (!rolls.approved.includes(id)) return blocked(`its deletion needs the approval ${id}`);
    const mark = rolloutMarkOf(stored);
    if (mark.claim !== claim) return { outcome: "unclaimed" };
    const { uid, generation = 0 } = stored.metadata;
    const roll = { nodes: planned.queued?.nodes ?? 0, generation, written: new Date().toISOString() };
    const confirm = (value: string | null, marks: ReturnType<typeof rolloutPatch>): object => ({
      annotations: { ...marks.annotations, [CONFIRMATION]: value },
    });
    const confirmed = await patchMetadata(client, kinds.shoot, stored, confirm("true", rolloutPatch({ roll, claim })));
    try {
      await client.delete(kinds.shoot, ref, { uid, resourceVersion: confirmed?.metadata.resourceVersion });
      return { outcome: "stored" };
    } catch (error) {
      if (!(error instanceof ApiError && [403, 422].includes(error.status))) throw error;
      const before = stored.metadata.annotations?.[CONFIRMATION] ?? null;
      await client.mergePatch(kinds.shoot, ref, { metadata: confirm(before, rolloutPatch(mark)) });
      return blocked(`the garden refuses to delete it: ${error.serverMessage}`);
    }
  });
}
