import type { FieldPath } from "../../../findings/field-path";
import type { Finding } from "../../../findings/finding";
import { isFatal } from "../../../findings/problem";
import { behaviourOf } from "../../../gardener/version-table";
import { poolsOf } from "../../../objects/shoot";
import type { Manifest, Target } from "../../forecast/plan/inputs";
import { manifestFinding } from "../../forecast/plan/manifest-findings";
import { checkPoolManifest } from "./content/check-manifest";
import type { OwnedPlan } from "./owned-plan";

/** What rendering would have found in the manifest, had another error not stopped it. No field is blamed twice. */
export function remainingFaults({ locate }: Manifest, { wanted, refused }: OwnedPlan, target: Target): Finding[] {
  const { gardenerVersion, featureGates } = target;
  const behaviour = behaviourOf(gardenerVersion, featureGates);
  const shoot = (wanted ?? refused)?.shoot;
  if (!behaviour || !shoot) return [];
  const blamed = refused?.problems.filter(isFatal) ?? [];
  return poolsOf(shoot)
    .flatMap((pool) => checkPoolManifest({ behaviour, featureGates, shoot, pool }))
    .filter(({ path }) => !path || !blamed.some((problem) => overlap(problem.path, path)))
    .map((problem) => manifestFinding({ shoot, locate }, problem));
}

/** One field is the other, or lies within it. */
function overlap(left: FieldPath, right: FieldPath): boolean {
  return left.every((key, index) => index >= right.length || key === right[index]);
}
