import type { AllowRule } from "../config/rolls";
import { approvalText, checkApprovals, type GateResult, type SeedPools } from "../features/forecast/plan/gate";
import type { Consent } from "../features/shared/plan/consent";
import { type Finding, isError } from "../findings/finding";

export interface LandscapeGate extends GateResult {
  /** Those without an approval. `linesToAdd` covers them too. */
  readonly openConsents: readonly Consent[];
}

export function checkLandscapeApprovals(
  seeds: readonly SeedPools[],
  consents: readonly Consent[],
  approved: readonly string[],
  allow?: readonly AllowRule[],
): LandscapeGate {
  const rolls = checkApprovals(seeds, approved, allow);
  const openConsents = consents.filter(({ id }) => !approved.includes(id));
  return {
    ...rolls,
    openConsents,
    usedUp: rolls.usedUp.filter((id) => !consents.some((consent) => consent.id === id)),
    linesToAdd: [...rolls.linesToAdd, ...openConsents.map(({ id }) => `- ${approvalText(id)}`)],
  };
}

/** Whether something still waits for the user's word. */
export function isShut({ unapproved, revived = [], openConsents = [] }: GateResult & Partial<LandscapeGate>): boolean {
  return unapproved.length > 0 || revived.length > 0 || openConsents.length > 0;
}

export interface GatedSection {
  readonly findings: readonly Finding[];
  readonly work: unknown;
  readonly consents?: readonly Consent[];
  readonly urgent?: boolean;
}

export interface Passage<Name> {
  /** The sections to declare. */
  readonly declare: readonly Name[];
  /** The run must fail once they are done. Failing is also what keeps Pulumi from deleting the others' resources. */
  readonly fail: boolean;
}

/** Decides what a run may declare, before it declares anything. */
export function passageThroughGate<Name extends string>(
  sections: readonly (readonly [Name, GatedSection])[],
  gate: LandscapeGate,
  preview: boolean,
): Passage<Name> {
  const names = (wanted: (section: GatedSection) => boolean): Name[] =>
    sections.filter(([, section]) => section.work !== undefined && wanted(section)).map(([name]) => name);
  const all = names(() => true);
  const urgent = names(
    ({ urgent = false, consents = [] }) => urgent && !consents.some((c) => gate.openConsents.includes(c)),
  );
  const errors = sections.some(([, { findings }]) => findings.some(isError));
  // `pulumi up` starts with a preview, so a failing one would stop the urgent work too.
  if (preview) return errors && urgent.length === 0 ? { declare: [], fail: true } : { declare: all, fail: false };
  return errors || isShut(gate) ? { declare: urgent, fail: true } : { declare: all, fail: false };
}
