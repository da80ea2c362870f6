// Matches one run of gardener-controller-manager's Shoot maintenance, Gardener 1.89 to 1.155.
import { pathText } from "../../../findings/field-path";
import { isFatal } from "../../../findings/problem";
import type { Behaviour } from "../../../gardener/version-table";
import type { CloudProfileSpec, ImageVersion } from "../../../objects/cloud-profile";
import type { Pool } from "../../../objects/pool";
import { effectiveKubernetesVersion, isInPlace, poolsOf, type Shoot } from "../../../objects/shoot";
import {
  admitsKubelet,
  compareTexts,
  fitsMachine,
  machineTypeOf,
  offersRuntime,
} from "../../forecast/plan/offered-versions";
import { type Operation, operationProblems, operationsOf } from "../../forecast/plan/operations";
import { refusals } from "../../forecast/plan/refusals";
import { nextVersion, type VersionChoice } from "./next-version";
import { withRetiredFieldsMended } from "./retired-fields";

export const WAITING_OPERATION = "maintenance.gardener.cloud/operation";

export interface Rules {
  readonly profile: CloudProfileSpec;
  readonly behaviour: Behaviour;
}

/** One version that a run raises, or fails to. */
export interface Step extends VersionChoice {
  /** Undefined for the control plane. */
  readonly pool?: string;
  /** Undefined for Kubernetes. */
  readonly image?: string;
  readonly current: string;
}

export interface Run {
  /** As it is stored afterwards; the very same object if the run changes nothing. */
  readonly shoot: Shoot;
  /** What the controller tries. A step without a target fails by itself, and the others are still applied. */
  readonly steps: readonly Step[];
  /** Why the API server refuses the result. If there is a reason, nothing is applied. */
  readonly refused: readonly string[];
  /** The operations that were waiting for this run, and start with it. */
  readonly released: readonly Operation[];
  /** The first pool whose machine type or image the profile lacks. From there on, no image is looked at. */
  readonly stoppedAt: Pool | undefined;
}

export function hasFailed({ steps, refused }: Run): boolean {
  return refused.length > 0 || steps.some(({ target }) => target === undefined);
}

/** What maintenance does to a stored Shoot at one instant. */
export function maintain(stored: Shoot, rules: Rules, at: Date): Run {
  const stoppedAt = poolsOf(stored).find((pool) => stopsImageUpdates(pool, rules));
  const steps = [...imageSteps(stored, stoppedAt, rules, at), ...kubernetesSteps(stored, rules, at)];
  const state = stored.status?.lastOperation?.state;
  const waiting = operationsOf(stored).filter(({ annotation }) => annotation === WAITING_OPERATION);
  const released = state === undefined || state === "Failed" ? [] : waiting;
  const raises = steps.some(({ target, current }) => target !== undefined && target !== current);
  const idle = { shoot: stored, steps, refused: [], released: [], stoppedAt };
  if (!raises && released.length === 0) return idle;

  const { profile, behaviour } = rules;
  const shoot = withRetiredFieldsMended(stored, withSteps(stored, steps), behaviour);
  const context = { stored, profile: { spec: profile, current: true }, behaviour, now: at };
  const problems = [
    ...refusals({ shoot: withoutOperation(shoot, "gardener.cloud/operation"), problems: [] }, context),
    ...(released.length > 0 ? operationProblems(withoutOperation(shoot, "gardener.cloud/operation"), behaviour) : []),
  ].filter(isFatal);
  if (problems.length > 0) {
    return { ...idle, refused: problems.map(({ path, message }) => `${pathText(path)}: ${message}`) };
  }
  return { ...idle, shoot: released.length > 0 ? withoutOperation(shoot, WAITING_OPERATION) : shoot, released };
}

export function withoutOperation(shoot: Shoot, annotation: string): Shoot {
  const { [annotation]: _, ...annotations } = shoot.metadata.annotations ?? {};
  return { ...shoot, metadata: { ...shoot.metadata, annotations } };
}

/** The API server's defaults, for a Shoot that has not passed it. */
export function autoUpdateOf({ spec }: Shoot): { readonly kubernetes: boolean; readonly image: boolean } {
  const flags = spec.maintenance?.autoUpdate;
  return { kubernetes: flags ? flags.kubernetesVersion === true : true, image: flags?.machineImageVersion ?? true };
}

function stopsImageUpdates(pool: Pool, { profile, behaviour }: Rules): boolean {
  if (behaviour.has("maintenanceNeedsMachineType") && !machineTypeOf(profile, pool)) return true;
  return !profile.machineImages?.some(({ name }) => name === pool.machine.image?.name);
}

/** Images are judged against the kubelet from before this run. */
function imageSteps(shoot: Shoot, stoppedAt: Pool | undefined, { profile }: Rules, at: Date): Step[] {
  const all = poolsOf(shoot);
  // A self-hosted shoot without credentials runs on machines that Gardener does not make.
  const { credentialsBindingName, secretBindingName } = shoot.spec;
  if (all.some(({ controlPlane }) => controlPlane) && !(credentialsBindingName ?? secretBindingName)) return [];
  const autoUpdate = autoUpdateOf(shoot).image;
  const steps = all.slice(0, stoppedAt && all.indexOf(stoppedAt)).flatMap((pool): Step[] => {
    const { name: image, version: current } = pool.machine.image ?? {};
    const { versions = [], updateStrategy = "major" } = profile.machineImages?.find(({ name }) => name === image) ?? {};
    if (image === undefined || current === undefined) return [];
    const fits = (version: ImageVersion): boolean => suits(version, shoot, pool, profile);
    const choice = nextVersion({
      current,
      offered: versions,
      fits,
      strategy: updateStrategy,
      autoUpdate,
      at,
    });
    return choice ? [{ ...choice, pool: pool.name, image, current }] : [];
  });
  // The controller forgets its failures when it stops, and keeps its updates.
  return stoppedAt ? steps.filter(({ target }) => target !== undefined) : steps;
}

function suits(offered: ImageVersion, shoot: Shoot, pool: Pool, profile: CloudProfileSpec): boolean {
  const current = pool.machine.image?.version;
  const { supported, minVersionForUpdate: least } = offered.inPlaceUpdates ?? {};
  const reachable = offered.version === current || (least !== undefined && compareTexts(least, current) <= 0);
  return (
    fitsMachine(offered, profile, pool) &&
    offersRuntime(offered, pool) &&
    admitsKubelet(offered, effectiveKubernetesVersion(shoot, pool) ?? "") &&
    (!isInPlace(pool) || (supported === true && reachable))
  );
}

/** The control plane first, since a pool's own version is capped at the new one. */
function kubernetesSteps(shoot: Shoot, { profile }: Rules, at: Date): Step[] {
  const offered = profile.kubernetes?.versions ?? [];
  const stepFrom = (current: string | undefined): Step[] => {
    if (current === undefined) return [];
    const choice = nextVersion({
      current,
      offered,
      strategy: "kubernetes",
      autoUpdate: autoUpdateOf(shoot).kubernetes,
      at,
    });
    return choice ? [{ ...choice, current }] : [];
  };
  const controlPlane = stepFrom(shoot.spec.kubernetes?.version);
  const cap = controlPlane[0]?.target ?? shoot.spec.kubernetes?.version;
  const ofPools = poolsOf(shoot).flatMap(({ name, kubernetes }) =>
    stepFrom(kubernetes?.version).map((step) => ({
      ...step,
      pool: name,
      target: compareTexts(step.target, cap) > 0 ? cap : step.target,
    })),
  );
  return [...controlPlane, ...ofPools];
}

function withSteps(shoot: Shoot, steps: readonly Step[]): Shoot {
  const targetOf = (pool: string | undefined, ofImage: boolean): string | undefined =>
    steps.find((step) => step.pool === pool && (step.image !== undefined) === ofImage)?.target;
  const workers = shoot.spec.provider.workers?.map((pool): Pool => {
    const [image, kubernetes] = [targetOf(pool.name, true), targetOf(pool.name, false)];
    if (image === undefined && kubernetes === undefined) return pool;
    return {
      ...pool,
      ...(image && { machine: { ...pool.machine, image: { ...pool.machine.image, version: image } } }),
      ...(kubernetes && { kubernetes: { ...pool.kubernetes, version: kubernetes } }),
    };
  });
  const { kubernetes, provider } = shoot.spec;
  const version = targetOf(undefined, false) ?? kubernetes?.version;
  return {
    ...shoot,
    spec: { ...shoot.spec, kubernetes: { ...kubernetes, version }, provider: { ...provider, workers } },
  };
}
