import { pathText } from "../../../findings/field-path";
import { error, type Finding, warning } from "../../../findings/finding";
import { groupBy } from "../../../input/group-by";
import { type KubeObject, objectLabel, objectPath } from "../../../objects/kube-object";
import { type Consent, consentTo } from "../../shared/plan/consent";
import { counted } from "../../shared/plan/counted";
import { someOf } from "../../shared/plan/some-of";
import type { FleetObject, FleetObjects } from "./fleet-objects";
import { gitOpsOf } from "./gitops";
import { markOf, STACK } from "./marks";

/** As findings name it: a Shoot without its kind. */
export function subjectOf(object: KubeObject): string {
  return object.kind === "Shoot" ? objectPath(object.metadata) : objectLabel(object);
}

export function otherStackError(stored: KubeObject, stack: string | undefined): Finding | undefined {
  const holder = markOf(stored, STACK);
  if (holder === undefined || stack === undefined || holder === stack) return undefined;
  const { name, namespace } = stored.metadata;
  const command = `kubectl annotate ${stored.kind.toLowerCase()} ${name}${namespace ? ` -n ${namespace}` : ""} ${STACK}-`;
  const fix = `Remove its manifest from that stack and run \`pulumi up\` there, which releases it. If that stack is gone or was renamed, run: ${command}`;
  return error("other-stack", subjectOf(stored), `stack ${holder} applies it, and this is ${stack}`, fix);
}

/** It names the Shoot by its uid, so it does not serve for a later one of the same name. */
export function deletionConsent({ metadata }: KubeObject): Consent {
  const reason = "the Shoot is deleted, with its nodes, its volumes and its control plane";
  return consentTo("delete", objectPath(metadata), reason, [metadata.uid ?? ""]);
}

/** Who else applies the listed objects. To write over a controller that has come back would roll them to and fro. */
export function checkOwners({ listed, stack }: FleetObjects): { findings: Finding[]; consents: Consent[] } {
  const live = [...listed.values()].flatMap(({ stored, ...rest }) => (stored ? { ...rest, stored } : []));
  const refusals = live.flatMap(({ stored, locate }) => {
    const finding = otherStackError(stored, stack);
    return finding ? { ...finding, location: locate(["metadata", "name"]) } : [];
  });
  const managed = live.flatMap(({ stored, differs }) => {
    const gitOps = gitOpsOf(stored);
    return gitOps ? { ...gitOps, subject: subjectOf(stored), differs } : [];
  });
  const named = [...groupBy(managed, ({ name, cameBack }) => `${name} ${cameBack}`).values()].map((group) => {
    const { name, cameBack } = group[0];
    const objects = counted(group.length, "object");
    const message = cameBack
      ? `${name} has written ${objects} since the stack adopted them, so it still manages them`
      : `${name} manages ${objects} that the stack is about to adopt`;
    const fix =
      "Stop it from applying these, with its pruning off, or it undoes the stack's changes and ignores its waves. To leave the applying to it, set fleet.apply to false.";
    return warning(
      "applied-by-gitops",
      someOf(
        group.map(({ subject }) => subject),
        3,
      ),
      message,
      fix,
    );
  });
  const consents = managed
    .filter(({ cameBack, differs }) => cameBack && differs)
    .map(({ subject, name, lastWrite = "" }) =>
      consentTo(
        "take-over",
        subject.replace(" ", "/"),
        `the stack takes it back from ${name}, which must have been stopped`,
        [name, lastWrite],
      ),
    );
  return { findings: [...refusals, ...named], consents };
}

/** A partial version follows maintenance by intent, so only full ones are reported. */
export function keptVersionWarnings({ manifest, kept, locate }: FleetObject): Finding[] {
  return kept
    .filter(({ written, stored }) => !stored.startsWith(`${written}.`))
    .map(({ path, written, stored }) => {
      const message = `${pathText(path)} is ${written}, and maintenance has raised it to ${stored}, where the stack leaves it`;
      const fix = `Write version: ${JSON.stringify(stored)}. To go back to an older image, apply that line first, and lower it afterwards.`;
      return warning("maintenance-kept", subjectOf(manifest), message, fix, locate(path));
    });
}
