import { parseDuration } from "../../../gardener/duration";
import { sha256 } from "../../../gardener/hash";
import { leavesOf } from "../../../gardener/json-text";
import {
  defaultNodeMonitorGracePeriod,
  hardeningDefaults,
  KUBELET_DEFAULTS,
  serializesPullsByDefault,
} from "../../../gardener/kubelet-defaults";
import type { CloudProfile } from "../../../objects/cloud-profile";
import { effectiveKubelet, effectiveSysctls, nodeLocalDnsEnabled, type Shoot } from "../../../objects/shoot";
import { isDisruptive, type Judgement, type Reason } from "./forecast";
import { type PoolView, poolField } from "./pool-view";
import { profileFor } from "./profiles";

/** The Shoot has these fields, but Gardener passes neither on to the kubelet. */
const WITHOUT_EFFECT = ["imageMaximumGCAge", "imageMinimumGCAge"];

/** Where the setting that a pool inherits is written: in the pool's block if either side has one. */
export function kubeletField(before: PoolView, after: PoolView): string {
  const own = before.pool.kubernetes?.kubelet ?? after.pool.kubernetes?.kubelet;
  return own ? poolField(after.pool.name, "kubernetes.kubelet") : "spec.kubernetes.kubelet";
}

export function kubernetesField(before: PoolView, after: PoolView): string {
  const own = before.pool.kubernetes?.version ?? after.pool.kubernetes?.version;
  return own ? poolField(after.pool.name, "kubernetes.version") : "spec.kubernetes.version";
}

/** One reason for each scalar that differs between two values. */
export function changedLeaves(field: string, before: unknown, after: unknown): Reason[] {
  if (before === after) return [];
  const [old, next] = [new Map(leavesOf(before, field)), new Map(leavesOf(after, field))];
  return [...new Set([...old.keys(), ...next.keys()])]
    .filter((path) => old.get(path) !== next.get(path))
    .sort()
    .map((path) => ({ cause: "edit", field: path, before: old.get(path) ?? null, after: next.get(path) ?? null }));
}

/** The edits that reach running nodes. It is asked only about pools that are neither rolled nor drained. */
export function liveChanges(before: PoolView, after: PoolView): Reason[] {
  if (before.pool === after.pool && before.shoot.spec === after.shoot.spec) return [];
  const [old, next] = [settingsOf(before), settingsOf(after)];
  return [
    ...changedLeaves(kubernetesField(before, after), before.inputs.kubernetes.text, after.inputs.kubernetes.text),
    ...kubeletChanges(before, after),
    ...changedLeaves(poolField(after.pool.name), old.pool, next.pool),
    ...sysctlChanges(before, after),
    ...changedLeaves("spec", old.shoot, next.shoot),
    ...gracePeriodChange(before, after),
  ];
}

/** What a CloudProfile among the manifests changes on every node, against the copy from the last reconcile. */
export function profileChanges(
  shoot: Shoot,
  manifests: readonly CloudProfile[],
  copy: CloudProfile | undefined,
): Reason[] {
  const [old, next] = [profileFor(shoot, [], copy), profileFor(shoot, manifests, copy)];
  if (!old || !next?.current) return [];
  return changedLeaves("CloudProfile spec.caBundle", digest(old.spec.caBundle), digest(next.spec.caBundle));
}

/** Adds changes that reach running nodes. A disruption covers them. */
export function withLiveReasons(judgement: Judgement, reasons: readonly Reason[]): Judgement {
  if (reasons.length === 0 || isDisruptive(judgement.verdict)) return judgement;
  return { verdict: "live", reasons: [...judgement.reasons, ...reasons] };
}

function digest(certificates: string | undefined): string | undefined {
  return certificates && `sha256:${sha256(certificates).slice(0, 8)}`;
}

function kubeletChanges(before: PoolView, after: PoolView): Reason[] {
  const field = kubeletField(before, after);
  const changes = changedLeaves(
    field,
    effectiveKubelet(before.shoot, before.pool),
    effectiveKubelet(after.shoot, after.pool),
  );
  return changes.filter((change) => {
    const name = change.field.slice(field.length + 1);
    if (WITHOUT_EFFECT.includes(name)) return false;
    // The API fills in a swap behaviour beside the NodeSwap gate.
    if (name === "memorySwap.swapBehavior" && change.before === "LimitedSwap" && change.after === null) {
      return !effectiveKubelet(after.shoot, after.pool)?.featureGates?.NodeSwap;
    }
    return !sameSetting(change.before ?? defaultOf(name, before), change.after ?? defaultOf(name, after));
  });
}

function sysctlChanges(before: PoolView, after: PoolView): Reason[] {
  const own = before.pool.sysctls ?? after.pool.sysctls;
  const field = own ? poolField(after.pool.name, "sysctls") : "spec.provider.workersSettings.sysctls";
  const [old, next] = [before, after].map(({ shoot, pool, behaviour }) => effectiveSysctls(shoot, pool, behaviour));
  return changedLeaves(field, old, next);
}

/** What the API or the rendered kubelet file says anyway, so that spelling it out changes nothing. */
function defaultOf(name: string, { shoot, pool, inputs }: PoolView): string | undefined {
  const defaults: Readonly<Record<string, string | number | boolean>> = {
    ...KUBELET_DEFAULTS,
    ...hardeningDefaults(inputs.kubernetes),
    serializeImagePulls: serializesPullsByDefault(effectiveKubelet(shoot, pool)?.maxParallelImagePulls),
  };
  return defaults[name]?.toString();
}

/** The kubelet's connection timeouts follow it. Its default was two minutes before it became 40 seconds. */
function gracePeriodChange(before: PoolView, after: PoolView): Reason[] {
  const [old, next] = [before, after].map(
    ({ shoot }) => shoot.spec.kubernetes?.kubeControllerManager?.nodeMonitorGracePeriod,
  );
  const fallback = defaultNodeMonitorGracePeriod(after.inputs.kubernetes);
  if (sameSetting(old ?? fallback, next ?? fallback) || (next === undefined && sameSetting(old, "2m"))) return [];
  return changedLeaves("spec.kubernetes.kubeControllerManager.nodeMonitorGracePeriod", old, next);
}

/** The API stores `5m` as `5m0s`. */
function sameSetting(left: string | undefined, right: string | undefined): boolean {
  const value = (text: string | undefined): unknown => (text === undefined ? text : (parseDuration(text) ?? text));
  return value(left) === value(right);
}

function settingsOf({ shoot, pool }: PoolView): { pool: object; shoot: object } {
  const { labels, annotations, taints, caBundle, kubeletDataVolumeName, providerConfig } = pool;
  const { enabled = true, mode = "IPTables" } = shoot.spec.kubernetes?.kubeProxy ?? {};
  return {
    pool: {
      labels,
      annotations,
      taints,
      kubeletDataVolumeName,
      providerConfig,
      caBundle: digest(caBundle),
      cri: { containerRuntimes: pool.cri?.containerRuntimes },
      machine: { image: { providerConfig: pool.machine.image?.providerConfig } },
      systemComponents: { allow: pool.systemComponents?.allow ?? true },
    },
    shoot: {
      kubernetes: { kubeProxy: { enabled, mode } },
      provider: {
        workersSettings: { sshAccess: { enabled: shoot.spec.provider.workersSettings?.sshAccess?.enabled ?? true } },
      },
      systemComponents: { nodeLocalDNS: { enabled: nodeLocalDnsEnabled(shoot) } },
    },
  };
}
