import { isTrue } from "../../../gardener/is-true";
import { SCALE_SET_ANNOTATION, SCALE_SETS_ONLY } from "../../../gardener/providers/azure";
import { isCloudProvider, isProviderAnnotation, LOCAL } from "../../../gardener/providers/table";
import { atLeast } from "../../../gardener/version";
import type { CloudProfile, CloudProfileSpec } from "../../../objects/cloud-profile";
import type { Shoot } from "../../../objects/shoot";
import { isDisruptive, type Judgement, type Reason } from "./forecast";
import type { LiveShoot } from "./inputs";
import type { PoolState } from "./judge";
import { changedLeaves } from "./live-changes";
import { classHash, parseClassName } from "./machine-class";
import { annotationField, type PoolView } from "./pool-view";
import { profileFor } from "./profiles";
import { doubted, type ProviderEffect, rulesFor } from "./provider-hash";

/** While a Shoot has it, with any value, metal-stack's extension keeps the hash of each pool's MachineClass. */
export const KEEP_HASH_ANNOTATION = "cluster.metal-stack.io/keep-worker-hash";

export function isFrozen({ spec, metadata }: Shoot): boolean {
  return spec.provider.type === "metal" && metadata.annotations?.[KEEP_HASH_ANNOTATION] !== undefined;
}

/** Adds what a provider hashes that is no setting of the pool: the CloudProfile and the Shoot's annotations. */
export function amendForProvider(
  judgement: Judgement,
  state: PoolState,
  live: LiveShoot,
  profiles: readonly CloudProfile[] = [],
): Judgement {
  if (isFrozen(state.view.shoot)) return heldBack(judgement);
  const { changes = [], doubts = [] } = effectOf(state, live, profiles);
  const disruptions = isDisruptive(judgement.verdict) ? judgement.reasons : [];
  if (changes.length > 0) return { verdict: "roll", reasons: [...disruptions, ...changes] };
  if (doubts.length === 0 || judgement.verdict === "roll" || judgement.verdict === "drain") return judgement;
  return { verdict: "unknown", reasons: [...disruptions, ...doubts] };
}

function effectOf(state: PoolState, live: LiveShoot, profiles: readonly CloudProfile[]): Partial<ProviderEffect> {
  const { view } = state;
  const { provider } = view.providerInputs;
  if (provider === "azure") return scaleSetEffect(view, live, profiles);
  if (provider === "metal") return isFrozen(live.shoot) ? thawEffect(state, live) : {};
  if (provider === LOCAL || isCloudProvider(provider) || view.shoot === live.shoot) return {};
  const [old, next] = [live.shoot, view.shoot];
  const keys = Object.keys({ ...old.metadata.annotations, ...next.metadata.annotations }).filter(isProviderAnnotation);
  const path = "spec.provider.infrastructureConfig";
  return {
    doubts: doubted(view, [
      ...changedLeaves(path, old.spec.provider.infrastructureConfig, next.spec.provider.infrastructureConfig),
      ...keys.flatMap((key) => annotationChange(key, old, next)),
    ]),
  };
}

function annotationChange(key: string, before: Shoot, after: Shoot): Reason[] {
  return changedLeaves(annotationField(key), before.metadata.annotations?.[key], after.metadata.annotations?.[key]);
}

function heldBack(judgement: Judgement): Judgement {
  const ofHash = judgement.reasons.every(({ cause }) => cause === "unknown-provider");
  if (judgement.verdict !== "roll" && !(judgement.verdict === "unknown" && ofHash)) return judgement;
  const note = `${KEEP_HASH_ANNOTATION} holds this back: the nodes are replaced when the annotation is removed.`;
  return { verdict: "live", reasons: judgement.reasons.map((reason) => ({ ...reason, note })) };
}

/** The computed hash applies again. Only the Machines' class tells whether an edit was held back. */
function thawEffect(state: PoolState, live: LiveShoot): Partial<ProviderEffect> {
  const { view } = state;
  const inUse = (live.machines ?? []).flatMap(({ pool, className }) =>
    pool === view.pool.name && className ? (parseClassName(className)?.hash ?? []) : [],
  );
  // This extension adds nothing of its own, like Gardener's test provider.
  const plain = { ...view, providerInputs: { ...view.providerInputs, provider: LOCAL } };
  const computed = classHash([plain, state.hashVersion], state.key, view.behaviour.version);
  if (inUse.length > 0 && inUse.every((hash) => hash === computed)) return {};
  const note = "Without the annotation, each edit that it has held back replaces the nodes.";
  const reasons = annotationChange(KEEP_HASH_ANNOTATION, live.shoot, view.shoot).map((it) => ({ ...it, note }));
  return inUse.length > 0 ? { changes: reasons } : { doubts: reasons };
}

/** Each pool of an Azure shoot without zones has a scale set, whose name is hashed. */
function scaleSetEffect(view: PoolView, live: LiveShoot, profiles: readonly CloudProfile[]): Partial<ProviderEffect> {
  const { shoot, pool } = view;
  if (pool.zones?.length || shoot.spec.provider.infrastructureConfig?.zoned === true) return {};
  const migrates =
    isTrue(shoot.metadata.annotations?.[SCALE_SET_ANNOTATION]) &&
    rulesFor(view, view).some((rules) => !atLeast(rules, SCALE_SETS_ONLY));
  const migration = migrates ? doubted(view, annotationChange(SCALE_SET_ANNOTATION, live.shoot, shoot)) : [];
  const { changes = [], doubts = [] } = faultDomainEffect(shoot, live, profiles);
  return { changes, doubts: [...doubts, ...migration] };
}

function faultDomainEffect(shoot: Shoot, live: LiveShoot, profiles: readonly CloudProfile[]): Partial<ProviderEffect> {
  const { region } = shoot.spec;
  const countIn = (spec: CloudProfileSpec | undefined): number | undefined =>
    spec?.providerConfig?.countFaultDomains?.find((entry) => entry.region === region)?.count;
  const old = countIn(profileFor(live.shoot, [], live.cloudProfile)?.spec);
  const reasons = (count: number | undefined, note: string): Reason[] =>
    count === undefined
      ? []
      : changedLeaves(`CloudProfile spec.providerConfig.countFaultDomains[${region}]`, old, count).map((it) => ({
          ...it,
          note,
        }));
  const next = profileFor(shoot, profiles, live.cloudProfile);
  if (next?.current) {
    const count = countIn(next.spec);
    return old === undefined
      ? { doubts: reasons(count, "The live state does not have the count that the pool's scale set was made with.") }
      : { changes: reasons(count, "The pool gets a new scale set with this count, and its name is hashed.") };
  }
  if (shoot.spec.cloudProfile?.kind !== "NamespacedCloudProfile") return {};
  const note = "This may be the parent of the shoot's NamespacedCloudProfile. Pass that with the manifests to tell.";
  return { doubts: profiles.flatMap(({ spec }) => (spec.parent ? [] : reasons(countIn(spec), note))) };
}
