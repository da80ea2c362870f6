import { behaviourOf, LAST_MINOR } from "../../../gardener/version-table";
import { isInPlace, poolsOf, type Shoot } from "../../../objects/shoot";
import type { AdmittedChange } from "../../forecast/plan/inputs";
import { profileFor, profileName } from "../../forecast/plan/profiles";
import type { Rules } from "./maintain";

/** Why a shoot's maintenance cannot be told. */
export interface Doubt {
  readonly message: string;
  readonly fix: string;
}

/** The rules for the Shoot under the CloudProfiles of the change, or under those from before it. */
export function rulesFor(shoot: Shoot, { live, target }: AdmittedChange, side: "before" | "after"): Rules | Doubt {
  const { gardenerVersion, featureGates, storedProfiles = [], cloudProfiles = [] } = target;
  const profiles = side === "before" ? storedProfiles : [...storedProfiles, ...cloudProfiles];
  const profile = profileFor(shoot, profiles, live.cloudProfile)?.spec;
  if (!profile) {
    const message = `its CloudProfile ${profileName(shoot) ?? ""} was not read`;
    return { message, fix: "Pass that CloudProfile with the manifests." };
  }
  const behaviour = behaviourOf(gardenerVersion, featureGates);
  const unknown = (what: string): Doubt => ({
    message: `it is not known how Gardener ${gardenerVersion.text} maintains ${what}`,
    fix:
      gardenerVersion.minor > LAST_MINOR
        ? "Upgrade shootwright."
        : "If the garden runs a newer Gardener than the seed, give its version with --gardener-version.",
  });
  if (!behaviour?.has("maintenanceRules")) return unknown("a Shoot");
  if (poolsOf(shoot).some(isInPlace) && !behaviour.has("maintenanceOfInPlacePools")) return unknown("in-place pools");
  if (profile.machineCapabilities?.length && !behaviour.has("maintenanceByCapabilities")) {
    return unknown("images with capabilities");
  }
  return { profile, behaviour };
}

/** The API server gives every Shoot a window, so one without it comes from an old snapshot or from a bare manifest. */
export const NO_WINDOW: Doubt = {
  message: "its maintenance window was not read",
  fix: "Take a new snapshot, or read the garden. For a Shoot that is not stored yet, write spec.maintenance.timeWindow.",
};

export function isDoubt(rules: Rules | Doubt): rules is Doubt {
  return "message" in rules;
}
