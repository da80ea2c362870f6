import { type Finding, warning } from "../../../findings/finding";
import type { Pool } from "../../../objects/pool";
import { poolsOf } from "../../../objects/shoot";
import { counted } from "../../shared/plan/counted";
import type { Forecast } from "./forecast";
import { zoneImpacts } from "./impact";
import type { AdmittedChange } from "./inputs";
import { machinesOf } from "./live-state";
import { manifestFinding, poolPath } from "./manifest-findings";
import { classificationAt, imageVersions } from "./offered-versions";
import { shootName } from "./pool-view";
import { profileFor } from "./profiles";

/** What a reviewer should know of how the change's rolls go, and of where they lead. */
export function rollWarnings({ pools, changes = [] }: Forecast): Finding[] {
  const rolling = new Set(
    pools.filter(({ verdict, underway }) => verdict === "roll" && !underway).map((it) => `${it.shoot}/${it.pool}`),
  );
  return changes.flatMap((change) =>
    poolsOf(change.next).flatMap((after, index) => {
      const subject = `${shootName(change.next)}/${after.name}`;
      const before = poolsOf(change.stored).find(({ name }) => name === after.name);
      return [
        ...(before && rolling.has(subject) ? drainsFirst(subject, change, before, after) : []),
        ...previewImage(subject, change, before, after, index),
      ];
    }),
  );
}

function drainsFirst(subject: string, { live, next }: AdmittedChange, before: Pool, after: Pool): Finding[] {
  const machines = machinesOf(live)?.filter(({ pool }) => pool === after.name);
  const zones = zoneImpacts({ provider: next.spec.provider.type, before, after, machines });
  const early = zones.filter(({ drainsFirst }) => drainsFirst);
  if (early.length === 0) return [];
  const where = zones.length > 1 ? `in ${early.length} of ${counted(zones.length, "zone")}, ` : "";
  const message = `${where}a node is drained before its replacement exists`;
  const fix = "To keep the capacity, set maxUnavailable to 0 and maxSurge to at least the number of zones.";
  return [warning("drains-before-replacement", subject, message, fix)];
}

function previewImage(
  subject: string,
  { live, next, manifest, target }: AdmittedChange,
  before: Pool | undefined,
  { machine: { image } }: Pool,
  index: number,
): Finding[] {
  const old = before?.machine.image;
  if (!manifest || !image || (image.name === old?.name && image.version === old?.version)) return [];
  const profile = profileFor(
    next,
    [...(target.storedProfiles ?? []), ...(target.cloudProfiles ?? [])],
    live.cloudProfile,
  );
  const offered = profile && imageVersions(profile.spec, image.name).find(({ version }) => version === image.version);
  if (!offered || classificationAt(offered, target.now) !== "preview") return [];
  const finding = manifestFinding(manifest, {
    code: "preview-image",
    severity: "warning",
    path: poolPath(index, "machine", "image", "version"),
    message: `${image.name} ${image.version} is a preview in the CloudProfile`,
    fix: "Choose a supported version, unless this pool is meant to try it.",
  });
  return [{ ...finding, subject }];
}
