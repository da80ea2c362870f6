import type { FieldPath } from "../../../findings/field-path";
import type { Finding } from "../../../findings/finding";
import type { CloudProfileSpec } from "../../../objects/cloud-profile";
import { isInPlace, poolsOf, type Shoot } from "../../../objects/shoot";
import type { AdmittedChange, Manifest } from "../../forecast/plan/inputs";
import { manifestFinding, poolPath } from "../../forecast/plan/manifest-findings";
import { classificationAt, compareTexts, imageVersions, isPartial } from "../../forecast/plan/offered-versions";
import type { Rules } from "./maintain";
import type { Played } from "./play";
import { isDoubt, rulesFor } from "./rules";
import { dayText } from "./time-window";

/** A full version that a manifest writes, and that a Shoot has left behind. */
interface Pin {
  readonly path: FieldPath;
  readonly pool: string | undefined;
  /** Undefined for Kubernetes. */
  readonly image: string | undefined;
  readonly inPlace: boolean;
  readonly written: string;
  readonly raised: string;
}

/** The versions in a manifest that maintenance has raised since. */
export function raisedPins(change: AdmittedChange): Finding[] {
  const { stored, manifest, previous, target } = change;
  const pins = manifest ? pinsBehind(manifest.shoot, stored) : [];
  if (!manifest || pins.length === 0) return [];
  // A version that this very change lowers is a downgrade on purpose, and the forecast says all about it.
  const before = previous && pinsBehind(previous, stored);
  const isOld = (pin: Pin): boolean =>
    before?.some((it) => samePlace(it, pin) && it.written === pin.written) ?? wasMaintained(stored);
  const rules = rulesFor(stored, change, "after");
  const profile = isDoubt(rules) ? undefined : rules.profile;
  return pins
    .filter(isOld)
    .map((pin) => pinFinding(manifest, pin, { day: undefined, withdrawn: isWithdrawn(pin, profile, target.now) }));
}

/** The versions in a manifest that these runs will raise, each at its first raise. */
export function comingPins(
  { stored, manifest }: AdmittedChange,
  played: readonly Played[],
  { profile }: Rules,
): Finding[] {
  if (!manifest) return [];
  const told = pinsBehind(manifest.shoot, stored);
  return played.flatMap(({ window, run }) => {
    const fresh = pinsBehind(manifest.shoot, run.shoot).filter((pin) => !told.some((it) => samePlace(it, pin)));
    told.push(...fresh);
    const [day, end] = [dayText(window.begin), new Date(window.end)];
    return fresh.map((pin) => pinFinding(manifest, pin, { day, withdrawn: isWithdrawn(pin, profile, end) }));
  });
}

function wasMaintained({ metadata, status }: Shoot): boolean {
  const managers = metadata.managedFields ?? [];
  return (
    status?.lastMaintenance !== undefined || managers.some(({ manager }) => manager === "gardener-controller-manager")
  );
}

function samePlace(left: Pin, right: Pin): boolean {
  return left.pool === right.pool && left.image === right.image;
}

function isWithdrawn({ image, written }: Pin, profile: CloudProfileSpec | undefined, at: Date): boolean {
  if (!profile) return false;
  const offered = imageVersions(profile, image).find(({ version }) => version === written);
  return !offered || classificationAt(offered, at) === "expired";
}

function pinsBehind(manifest: Shoot, shoot: Shoot): Pin[] {
  type Place = Omit<Pin, "written" | "raised">;
  const behind = (place: Place, written: string | undefined, raised: string | undefined): Pin[] =>
    written && raised && !isPartial(written) && compareTexts(written, raised) < 0
      ? [{ ...place, written, raised }]
      : [];
  const controlPlane = { path: ["spec", "kubernetes", "version"], pool: undefined, image: undefined, inPlace: false };
  return [
    ...behind(controlPlane, manifest.spec.kubernetes?.version, shoot.spec.kubernetes?.version),
    ...poolsOf(manifest).flatMap(({ name, kubernetes, machine: { image } }, index) => {
      const pool = poolsOf(shoot).find((it) => it.name === name);
      if (!pool) return [];
      const at = (...path: string[]): Place => ({
        path: poolPath(index, ...path),
        pool: name,
        image: undefined,
        inPlace: isInPlace(pool),
      });
      const sameImage = image?.name === pool.machine.image?.name ? pool.machine.image : undefined;
      return [
        ...behind(at("kubernetes", "version"), kubernetes?.version, pool.kubernetes?.version),
        ...behind({ ...at("machine", "image", "version"), image: image?.name }, image?.version, sameImage?.version),
      ];
    }),
  ];
}

interface PinFacts {
  /** The day on which maintenance raises the version. Undefined if it has done so already. */
  readonly day: string | undefined;
  /** The CloudProfile no longer lets a pool go back to the written image. */
  readonly withdrawn: boolean;
}

/** Says what an apply of the manifest does once maintenance has raised the version, and gives the line to write. */
function pinFinding(manifest: Manifest, pin: Pin, { day, withdrawn }: PinFacts): Finding {
  const { path, image, inPlace, written, raised } = pin;
  const refusal =
    (image === undefined && "Kubernetes cannot be downgraded") ||
    (inPlace && "an in-place pool cannot be downgraded") ||
    (withdrawn && `${written} has expired or left the CloudProfile`);
  const forced = refusal ? `is refused, since ${refusal}` : "downgrades the pool, which replaces its nodes";
  const raises = day
    ? `maintenance raises it to ${raised} on ${day}. After that, a`
    : `maintenance has raised it to ${raised}. A`;
  const line = `version: ${JSON.stringify(raised)}`;
  return manifestFinding(manifest, {
    code: day ? "pin-will-fall-behind" : "pin-behind",
    severity: day ? "info" : "warning",
    path,
    message: `is ${written}, and ${raises} server-side apply ends in a conflict, and a forced or client-side one ${forced}`,
    fix: `Write ${line}${day ? " now to choose the time yourself, or after that day" : ""}.${image === undefined ? "" : " Or leave the version out, which keeps the stored one."}`,
  });
}
