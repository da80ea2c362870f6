import { dirname } from "node:path";
import { z } from "zod";
import { Clusters } from "../cluster/clusters";
import { checkLandscape } from "../config/check-landscape";
import { readLandscapeDocument } from "../config/read-landscape";
import type { SecretConfig } from "../config/secret-ref";
import type { PlanContext } from "../features/shared/section";
import type { Checked, Finding } from "../findings/finding";
import type { Document } from "../input/document";
import { readManifests } from "../objects/read-manifests";
import { withSnapshots } from "./snapshot/with-snapshots";

/** Makes no request yet. Close the context's `clusters` when done. `snapshots` are values of `--snapshot`. */
export function openLandscape(
  file: string,
  secrets: SecretConfig,
  now: Date,
  snapshots: readonly string[] = [],
): Checked<PlanContext> {
  const { value: document, findings: unreadable } = readLandscapeDocument(file);
  if (!document) return { value: undefined, findings: unreadable };
  const { value: written, findings } = checkLandscape(document);
  if (!written) return { value: undefined, findings: [...findings, ...manifestFindings(document)] };
  const { value: landscape, findings: misnamed } = withSnapshots(written, snapshots);
  if (!landscape) return { value: undefined, findings: [...findings, ...misnamed] };
  return { value: { landscape, clusters: new Clusters(landscape, secrets), secrets, now }, findings };
}

const lenient = <T>(item: z.ZodType<T>): z.ZodType<(T | undefined)[]> =>
  z.array(item.optional().catch(undefined)).catch([]);
const patternsSchema = z.object({
  seeds: lenient(z.object({ shoots: lenient(z.object({ manifests: z.array(z.string()) })) })),
  fleet: z
    .object({ manifests: lenient(z.string()) })
    .optional()
    .catch(undefined),
});

/** A faulty landscape file may still say where its manifests are, so that their faults come in the same run. */
function manifestFindings(document: Document): Finding[] {
  const seeds = patternsSchema.safeParse(document.value).data?.seeds ?? [];
  const fleet = patternsSchema.safeParse(document.value).data?.fleet?.manifests.flatMap((it) => it ?? []) ?? [];
  const ofFleet = readManifests(fleet, {
    base: dirname(document.file),
    origin: () => document.locate(["fleet", "manifests"]),
  });
  const ofSeeds = seeds.flatMap((seed, seedIndex) =>
    (seed?.shoots ?? []).flatMap((group, index) => {
      const origin = (): Finding["location"] => document.locate(["seeds", seedIndex, "shoots", index, "manifests"]);
      return readManifests(group?.manifests ?? [], { base: dirname(document.file), origin }).findings;
    }),
  );
  return [...ofSeeds, ...ofFleet.findings];
}
