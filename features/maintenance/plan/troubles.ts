import { type Finding, warning } from "../../../findings/finding";
import { parseVersion } from "../../../gardener/version";
import { shootName } from "../../forecast/plan/pool-view";
import type { Step } from "./maintain";
import type { Played } from "./play";
import type { Doubt } from "./rules";
import { triggerText } from "./run-forecast";
import { dayText } from "./time-window";

/** The codes of this file. */
export const TROUBLES: ReadonlySet<Finding["code"]> = new Set([
  "maintenance-unknown",
  "maintenance-fails",
  "stuck-on-version",
  "images-not-maintained",
]);

export function unknownWarning(shoot: string, { message, fix }: Doubt): Finding {
  return warning("maintenance-unknown", shoot, `its maintenance is not forecast: ${message}`, fix);
}

/** The warnings about one shoot's runs. Each trouble is said once, with the first day on which it shows. */
export function troubleWarnings(played: readonly Played[]): Finding[] {
  const firsts = new Map<string, Finding>();
  for (const each of played) {
    for (const { code, subject, message, fix } of troublesOf(each)) {
      const dated = warning(code, subject, `from ${dayText(each.window.begin)}, ${message}`, fix);
      if (!firsts.has(subject + message)) firsts.set(subject + message, dated);
    }
  }
  return [...firsts.values()];
}

function* troublesOf({ before, run: { steps, refused, stoppedAt } }: Played): Iterable<Finding> {
  const shoot = shootName(before);
  const subjectOf = ({ pool }: Step): string => (pool === undefined ? shoot : `${shoot}/${pool}`);
  if (refused.length > 0) {
    const message = `maintenance fails and changes nothing, since the API server refuses its result: ${refused.join("; ")}`;
    const fix = "Remove that obstacle in the Shoot or the CloudProfile, or raise the versions together by hand.";
    yield warning("maintenance-fails", shoot, message, fix);
  }
  for (const step of steps) {
    const stuck = (why: string, fix: string): Finding =>
      warning("stuck-on-version", subjectOf(step), `${triggerText(step)}, and it stays on that version: ${why}`, fix);
    if (step.target === undefined) yield stuck("maintenance fails to find a successor", successorAdvice(step));
    else if (step.trigger === "auto-update") continue;
    else if (refused.length > 0)
      yield stuck(`the update to ${step.target} is refused`, "Mend the failing maintenance.");
    else if (step.target === step.current)
      yield stuck("a pool cannot pass its control plane", "Raise spec.kubernetes.version.");
  }
  if (stoppedAt) {
    const { type, image } = stoppedAt.machine;
    const message = `no image is updated in this pool or those after it, even an expired one, since the CloudProfile lacks machine type ${type} or image ${image?.name}`;
    const fix = "Move the pool to a machine type and an image that the CloudProfile has, or put them back into it.";
    yield warning("images-not-maintained", `${shoot}/${stoppedAt.name}`, message, fix);
  }
}

function successorAdvice({ image, current }: Step): string {
  if (image !== undefined) {
    return `Add a newer version of ${image} to the CloudProfile that is no preview, that its updateStrategy reaches and that suits the pool. Or move the pool to another image.`;
  }
  const { major = 1, minor = 0 } = parseVersion(current) ?? {};
  return `Add a newer patch, or a version ${major}.${minor + 1} that is no preview, to the CloudProfile.`;
}
