import { sortedJson } from "../../../gardener/json-text";
import { inheritingZone } from "../../../gardener/providers/azure";
import { PRESERVE_ANNOTATION } from "../../../gardener/providers/openstack";
import { PROVIDER_FIELDS, type ProviderField, type Value } from "../../../gardener/providers/provider";
import { fittingRules, providerValues, rulesOf, unknownFields } from "../../../gardener/providers/table";
import type { Version } from "../../../gardener/version";
import { providerReasons } from "./edit-reasons";
import type { Reason } from "./forecast";
import type { ExtensionChange } from "./inputs";
import { changedLeaves } from "./live-changes";
import { type Hashed, providerPool } from "./machine-class";
import { annotationField, type PoolView } from "./pool-view";

/** Why the provider's part of a pool's hash changes, and why it may. Both are empty if it stays. */
export interface ProviderEffect {
  readonly changes: readonly Reason[];
  readonly doubts: readonly Reason[];
}

const NO_EFFECT: ProviderEffect = { changes: [], doubts: [] };

/** The release of the extension before and after is that of the second view's `extension`. */
export function providerEffect(before: Hashed, after: Hashed): ProviderEffect {
  const [[old], [next]] = [before, after];
  const { extension, providerInputs } = next;
  const upgrade = extension && extension.running.text !== extension.next.text ? extension : undefined;
  if (!upgrade && !extension?.assumed && before[1] === after[1] && isUntouched(old, next)) return NO_EFFECT;
  const running = upgrade && rulesOf(providerInputs.provider, upgrade.running);
  const rules = rulesFor(old, next);
  if (rules.length === 0 || running?.length === 0) return unknownRules(before, after);

  const edit = upgrade && running ? upgradeEffect(before, after, upgrade, running) : editEffect(before, after, rules);
  const subnets = subnetEffect(old, next);
  const novel = unknownFields(providerPool(before)) !== unknownFields(providerPool(after));
  return {
    changes: [...edit.changes, ...subnets.changes],
    doubts: [
      ...edit.doubts,
      ...(novel ? doubted(next, providerReasons("providerConfig", old, next)) : []),
      ...subnets.doubts,
    ],
  };
}

/** The rules that the next reconcile may follow. None if the provider or its release is not known. */
export function rulesFor(before: PoolView, { extension, providerInputs, behaviour }: PoolView): Version[] {
  return extension
    ? rulesOf(providerInputs.provider, extension.next)
    : fittingRules(providerInputs.provider, before.behaviour.version, behaviour.version);
}

export function doubted({ providerInputs }: PoolView, reasons: readonly Reason[]): Reason[] {
  const note = `It is not known whether provider ${providerInputs.provider} replaces nodes for this.`;
  return reasons.map((reason) => ({ ...reason, cause: "unknown-provider", note }));
}

/** Each edit to a provider setting, as one whose effect is not known. */
export function doubtedEdits(before: PoolView, after: PoolView): Reason[] {
  return doubted(
    after,
    PROVIDER_FIELDS.flatMap((field) => providerReasons(field, before, after)),
  );
}

/** Without a manifest, and in maintenance, both views mostly hold the very same values for `providerPool`. */
function isUntouched(before: PoolView, after: PoolView): boolean {
  const [old, next] = [before.providerInputs, after.providerInputs];
  const same =
    old.provider === next.provider &&
    before.inputs.kubernetes.text === after.inputs.kubernetes.text &&
    before.inputs.inPlace === after.inputs.inPlace &&
    before.shoot.metadata.annotations === after.shoot.metadata.annotations;
  return same && PROVIDER_FIELDS.every((field) => old[field] === next[field]);
}

function valuesOf(hashed: Hashed, rules: Version): Value[] {
  return providerValues(providerPool(hashed), rules);
}

function differ(left: readonly Value[], right: readonly Value[]): boolean {
  return left.length !== right.length || left.some(({ text }, index) => text !== right[index]?.text);
}

/** One release on both sides. Where it may follow several rules, the most cautious counts. */
function editEffect(before: Hashed, after: Hashed, candidates: readonly Version[]): ProviderEffect {
  const fields = candidates.flatMap((rules) => {
    const [old, next] = [valuesOf(before, rules), valuesOf(after, rules)];
    const of = (values: Value[], field: ProviderField): Value[] => values.filter((value) => value.field === field);
    return differ(old, next) ? PROVIDER_FIELDS.filter((field) => differ(of(old, field), of(next, field))) : [];
  });
  if (fields.length === 0) return NO_EFFECT;
  const [[old], [next]] = [before, after];
  const edits = [...new Set(fields)].flatMap((field) => providerReasons(field, old, next));
  const [had, has] = [old, next].map(({ shoot }) => shoot.metadata.annotations?.[PRESERVE_ANNOTATION]);
  return { changes: [...edits, ...changedLeaves(annotationField(PRESERVE_ANNOTATION), had, has)], doubts: [] };
}

/** The old settings by the old rules against the new by the new, so an edit can make up for an upgrade. */
function upgradeEffect(before: Hashed, after: Hashed, upgrade: ExtensionChange, running: Version[]): ProviderEffect {
  const next = rulesFor(before[0], after[0]);
  const compare = (left: Hashed, right: Hashed): boolean[] =>
    running.flatMap((from) => next.map((to) => differ(valuesOf(left, from), valuesOf(right, to))));
  const outcomes = compare(before, after);
  if (!outcomes.includes(true)) return NO_EFFECT;
  const edits = editEffect(before, after, [...running, ...next]).changes;
  const rehashed = [...compare(before, before), ...compare(after, after)].includes(true);
  if (outcomes.includes(false)) {
    const note = "A release near this one hashes the pool's settings differently, and it is not known which.";
    return { changes: [], doubts: [...edits, extensionReason(after[0], upgrade, "unknown-version", note)] };
  }
  const note = "This release hashes the pool's provider settings differently.";
  return {
    changes: [...edits, ...(rehashed ? [extensionReason(after[0], upgrade, "upgrade", note)] : [])],
    doubts: [],
  };
}

/** Any provider setting may be hashed. So each edit to one is in doubt, and each pool that has one in an upgrade. */
function unknownRules([before]: Hashed, [after]: Hashed): ProviderEffect {
  const edits = doubtedEdits(before, after);
  const { extension, providerInputs } = after;
  const { provider, encrypted, dataVolumes, providerConfig, infrastructureConfig } = providerInputs;
  const settings = [encrypted, dataVolumes, providerConfig, ...Object.values(infrastructureConfig ?? {})];
  const stays = !extension || (!extension.assumed && extension.running.text === extension.next.text);
  if (stays || settings.every((it) => it === undefined)) return { changes: [], doubts: edits };
  const note = `It is not known what this release of provider ${provider} hashes, and the pool has provider settings.`;
  return { changes: [], doubts: [...edits, extensionReason(after, extension, "unknown-version", note)] };
}

const EXTENSION_FIELD = "extension ";

function extensionReason(view: PoolView, change: ExtensionChange, cause: Reason["cause"], note: string): Reason {
  const before = change.assumed ? null : change.running.text;
  return { cause, field: `${EXTENSION_FIELD}${view.providerInputs.provider}`, before, after: change.next.text, note };
}

/** Whether a reason's field is a provider's input that lies outside the Shoot's spec. */
export function isOutsideSpec(field: string): boolean {
  return [EXTENSION_FIELD, "CloudProfile spec.providerConfig", "metadata.annotations["].some((start) =>
    field.startsWith(start),
  );
}

/** On Azure, the name of a zone's own subnet is hashed. The way back to one subnet is refused. */
function subnetEffect(before: PoolView, after: PoolView): ProviderEffect {
  const [had, has] = [before, after].map(({ providerInputs }) => providerInputs.infrastructureConfig?.networks);
  if (sortedJson(had) === sortedJson(has)) return NO_EFFECT;
  const [old, next] = [before, after].map(({ shoot }) => shoot.spec.provider.infrastructureConfig);
  const kept = inheritingZone(old, next);
  if (kept === undefined)
    return { changes: [], doubts: doubted(after, providerReasons("infrastructureConfig", before, after)) };
  const moved = before.pool.zones?.filter((zone) => zone !== kept) ?? [];
  if (moved.length === 0 || after.inputs.inPlace) return NO_EFFECT;
  const reason: Reason = {
    cause: "edit",
    field: "spec.provider.infrastructureConfig.networks.zones",
    before: "one subnet",
    after: "one subnet each",
    note: `Only zone ${kept} keeps the old subnet. The nodes in zone ${moved.join(" and ")} are replaced.`,
  };
  return { changes: [reason], doubts: [] };
}
