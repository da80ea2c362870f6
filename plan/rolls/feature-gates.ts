import type { Finding } from "../../config/finding";
import { nearestName } from "../../config/nearest-name";
import { behaviourOf } from "../../gardener/version-table";
import type { Target } from "./inputs";

/** A gate that seems meant to change the forecast, and does not. gardenlet's many other gates are ignored in silence. */
export function gateWarnings({ gardenerVersion, featureGates = {} }: Target): Finding[] {
  const behaviour = behaviourOf(gardenerVersion, featureGates);
  if (!behaviour) return [];
  const inEffect = new Map([
    ["NewWorkerPoolHash", behaviour.latestHashVersion === 2],
    ["UseGardenerNodeAgent", behaviour.nodeAgent],
  ]);
  return Object.entries(featureGates).flatMap(([gate, value]): Finding[] => {
    const warning = { code: "feature-gate-ignored", severity: "warning", subject: `feature gate ${gate}` } as const;
    if (inEffect.has(gate)) {
      const message = `cannot be ${value} in Gardener ${gardenerVersion.text}, so the forecast takes it as ${!value}`;
      return inEffect.get(gate) === value
        ? []
        : [{ ...warning, message, fix: "Remove it from gardenlet's configuration." }];
    }
    const meant = nearestName(gate, inEffect.keys());
    return meant ? [{ ...warning, message: "is not a gate that keys depend on", fix: `Did you mean ${meant}?` }] : [];
  });
}
