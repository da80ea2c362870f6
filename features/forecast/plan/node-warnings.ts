import { type Finding, warning } from "../../../findings/finding";
import { parseDuration } from "../../../gardener/duration";
import type { Pool } from "../../../objects/pool";
import { isInPlace, poolsOf, type Shoot } from "../../../objects/shoot";
import { counted } from "../../shared/plan/counted";
import type { LiveMachine } from "./inputs";
import { shootName } from "./pool-view";
import { lossOf } from "./shrink";

/** Those of machine-controller-manager, for a pool that names none. */
const DEFAULT_CONDITIONS = ["KernelDeadlock", "ReadonlyFilesystem", "DiskPressure", "NetworkUnavailable"];
const DEFAULT_HEALTH_TIMEOUT = "10m";

/** The edits that may take nodes or pods away, depending on what the seed does not show. */
export function nodeWarnings(stored: Shoot, next: Shoot, machines: readonly LiveMachine[] | undefined): Finding[] {
  if (stored === next) return [];
  return poolsOf(next).flatMap((after) => {
    const before = poolsOf(stored).find(({ name }) => name === after.name);
    const own = machines?.filter(({ pool }) => pool === after.name);
    if (!before || own?.length === 0) return [];
    const subject = `${shootName(next)}/${after.name}`;
    return [
      ...mayShrink(subject, before, after, own),
      ...stricterHealth(subject, before, after),
      ...evictions(subject, before, after),
    ];
  });
}

function mayShrink(
  subject: string,
  before: Pool,
  after: Pool,
  machines: readonly LiveMachine[] | undefined,
): Finding[] {
  const { least, most } = lossOf(before, after, machines);
  if (least > 0 || most === 0) return [];
  const cause =
    before.maximum === after.maximum
      ? "more zones share its maximum"
      : `its maximum goes from ${before.maximum} to ${after.maximum}`;
  const message = `${cause}, so up to ${counted(most, "node")} may be drained and deleted`;
  const fix = machines
    ? "Check how many nodes each zone has."
    : "Read the Machines too, which tell whether any node goes.";
  return [warning("may-shrink", subject, message, fix)];
}

function stricterHealth(subject: string, before: Pool, after: Pool): Finding[] {
  const [old, next] = [healthRules(before), healthRules(after)];
  const added = next.conditions.filter((condition) => !old.conditions.includes(condition));
  const sooner = (parseDuration(next.timeout) ?? 0n) < (parseDuration(old.timeout) ?? 0n);
  const edits = [
    ...(added.length > 0 ? [`nodeConditions gains ${added.join(", ")}`] : []),
    ...(sooner ? [`machineHealthTimeout falls from ${old.timeout} to ${next.timeout}`] : []),
    ...(old.disabled ? ["disableHealthTimeout is switched off"] : []),
  ];
  if (next.disabled || edits.length === 0) return [];
  const message = `${edits.join(" and ")}, so running nodes that then count as failed are replaced`;
  return [warning("stricter-node-health", subject, message, "Check the conditions of the pool's nodes first.")];
}

function healthRules(pool: Pool): { conditions: readonly string[]; timeout: string; disabled: boolean } {
  const { nodeConditions, machineHealthTimeout, disableHealthTimeout } = pool.machineControllerManager ?? {};
  return {
    conditions: nodeConditions?.length ? nodeConditions : DEFAULT_CONDITIONS,
    timeout: machineHealthTimeout ?? DEFAULT_HEALTH_TIMEOUT,
    disabled: disableHealthTimeout ?? isInPlace(pool),
  };
}

/** A toleration may name the value, so a taint with another value is a new one. */
function evictions(subject: string, before: Pool, after: Pool): Finding[] {
  const evicting = ({ taints = [] }: Pool): string[] =>
    taints.filter(({ effect }) => effect === "NoExecute").map(({ key, value }) => (value ? `${key}=${value}` : key));
  return evicting(after)
    .filter((taint) => !evicting(before).includes(taint))
    .map((taint) =>
      warning(
        "taint-evicts-pods",
        subject,
        `the new NoExecute taint ${taint} evicts every pod that does not tolerate it, from all nodes at once and despite disruption budgets`,
        "Add the tolerations first, or use NoSchedule.",
      ),
    );
}
