import type { FleetSection } from "../../config/fleet";
import type { Landscape } from "../../config/landscape";
import { type Finding, isError, warning } from "../../findings/finding";
import { textAt } from "../../input/document";
import { isManifest } from "../../objects/manifest-kinds";
import type { Manifests } from "../../objects/manifests";
import type { Forecast } from "../forecast/plan/forecast";
import { shootName } from "../forecast/plan/pool-view";
import type { Consulted } from "../forecast/read/consult-garden";
import { someOf } from "../shared/plan/some-of";
import type { PlanContext, SectionPlan } from "../shared/section";
import { openMembers, progressOf, rolloutLines } from "./plan/describe-rollout";
import type { FleetWork } from "./plan/fleet-work";
import { type FleetPlan, planFleet, type ShootEntry } from "./plan/plan-fleet";
import { quietState } from "./plan/roll-state";
import type { FleetState } from "./read/read-fleet";

export interface FleetSectionPlan extends SectionPlan<FleetWork> {
  /** Undefined unless the stack applies a fleet, and its manifests and the garden could be read. */
  readonly plan?: FleetPlan & { readonly stack: string | undefined; readonly work: FleetWork };
}

const DEFAULT_TIMEOUT = "45m";
const NOTHING = { findings: [], work: undefined, json: {}, lines: [] } as const;

/** What the stack does with the fleet. `forecast` is that of all seeds, with the findings of reading `state`. */
export function planFleetSection(
  context: PlanContext,
  state: FleetState | undefined,
  forecast: Forecast,
): FleetSectionPlan {
  if (!state?.consulted) return NOTHING;
  const { section, files, consulted, applying } = state;
  const { locate } = context.landscape;
  if (!applying) {
    return {
      ...NOTHING,
      findings: idleDeletion(section, locate),
      json: { fleet: { shoots: appliedByOthers(consulted) } },
    };
  }
  // A file that cannot be read must not look like one that was removed.
  if (!files.value || consulted.garden.unreadable.length > 0) return NOTHING;

  const { garden } = consulted;
  const profiles = [...garden.profiles, ...files.value.cloudProfiles];
  const plan = planFleet({ ...applying, section, garden, profiles, forecast, locate, now: context.now });
  const { cluster, waves, timeout = DEFAULT_TIMEOUT } = section;
  const { pending, changes, writes, summary, rollout } = plan;
  const work = { cluster, namespaces: [...applying.namespaces], waves, timeout, pending, changes, writes };
  const findings = [...plan.findings, ...deletions(plan, section, locate), ...otherKinds(files.value)];
  return {
    findings,
    work: [...findings, ...forecast.findings].some(isError) ? undefined : work,
    json: { fleet: { shoots: plan.shoots, rollout: progressOf(openMembers(rollout)) } },
    lines: [...(summary ? [`Fleet: ${summary}`] : []), ...rolloutLines(rollout)],
    consents: plan.consents,
    plan: { ...plan, stack: applying.objects.stack, work },
  };
}

/** With `apply: false`, what an apply by whoever does it would do. */
function appliedByOthers({ manifests, garden }: Consulted): ShootEntry[] {
  const entries = manifests.map(({ shoot: written, admitted }): ShootEntry => {
    const shoot = shootName(written);
    const stored = garden.shoots.get(shoot)?.shoot;
    if (!stored || admitted?.outcome !== "unchanged") {
      return { shoot, action: stored ? "update" : "create", wave: null, state: "pending" };
    }
    const quiet = quietState(stored);
    return { shoot, action: "none", wave: null, state: quiet?.state ?? "done", reason: quiet?.why };
  });
  return entries.sort((left, right) => (left.shoot < right.shoot ? -1 : 1));
}

/** A deletion has an id of its own, so the verdicts of its pools do not show it. */
function deletions({ writes }: FleetPlan, section: FleetSection, locate: Landscape["locate"]): Finding[] {
  const message = "fleet.delete names it, so all its nodes go, whatever the verdicts of its pools";
  const fix = "To keep the Shoot, remove this entry.";
  const findings = (section.delete ?? []).map((shoot, index) =>
    warning("deletes-shoot", shoot, message, fix, locate(["fleet", "delete", index])),
  );
  return findings.filter(({ subject }) => writes[`Shoot ${subject}`]?.action === "delete");
}

function idleDeletion(section: FleetSection, locate: Landscape["locate"]): Finding[] {
  if (!section.delete?.length) return [];
  const message = "with apply: false the stack deletes nothing, so fleet.delete has no effect";
  const fix = "Delete the Shoots with the tool that applies them, and remove fleet.delete.";
  return [warning("fleet-not-applied", "fleet", message, fix, locate(["fleet", "delete"]))];
}

function otherKinds({ documents }: Manifests): Finding[] {
  const isObject = (value: unknown): boolean => !isManifest(value) && textAt(value, "metadata", "name") !== undefined;
  const others = documents.filter(
    ({ value }) => isObject(value) && !/^kustomize\./.test(textAt(value, "apiVersion") ?? ""),
  );
  const [first] = others;
  if (!first) return [];
  const kinds = someOf([...new Set(others.flatMap(({ value }) => textAt(value, "kind") ?? []))]);
  const message = `the stack applies only Shoots, CloudProfiles and NamespacedCloudProfiles, and not these kinds: ${kinds}`;
  return [warning("kind-not-applied", "fleet", message, "Apply those first, in another way.", first.locate([]))];
}
