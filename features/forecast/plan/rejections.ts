import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { sortedJson } from "../../../gardener/json-text";
import { isCloudProvider } from "../../../gardener/providers/table";
import { atLeast, version } from "../../../gardener/version";
import { effectiveKubelet, poolsOf, type Shoot } from "../../../objects/shoot";
import { liveChanges } from "./live-changes";
import { poolPath } from "./manifest-findings";
import { compareTexts } from "./offered-versions";
import { operationsOf } from "./operations";
import type { PoolView } from "./pool-view";
import { rejected } from "./validation";

const NEW_POOL = "Add a pool with the new setting, and remove this one once its workload has moved.";

/** The edits to a Shoot as a whole that Gardener refuses. */
export function* shootRejections(stored: Shoot, next: Shoot): Iterable<Problem> {
  const [before, after] = [stored.spec, next.spec];
  const immutable: [FieldPath, string | undefined, string | undefined][] = [
    [["spec", "provider", "type"], before.provider.type, after.provider.type],
    [["spec", "region"], before.region, after.region],
  ];
  for (const [path, old, given] of immutable) {
    if (old && given && old !== given) {
      yield rejected(
        path,
        `cannot change from ${old} to ${given}`,
        "Check that this is the right Shoot, or make a new one.",
      );
    }
  }
  if ((poolsOf(stored).length === 0) !== (poolsOf(next).length === 0)) {
    const message = "a Shoot cannot switch between having pools and having none";
    yield rejected(
      ["spec", "provider", "workers"],
      message,
      "Keep one pool, scaled to zero if need be, or make a new Shoot.",
    );
  }
  yield* versionRejections(before.kubernetes?.version, after.kubernetes?.version, false, [
    "spec",
    "kubernetes",
    "version",
  ]);
}

/** The edits to an existing pool that Gardener, or its provider's admission, refuses. */
export function* poolRejections(before: PoolView, after: PoolView, index: number): Iterable<Problem> {
  // A pool that follows the Shoot's version is covered by the check of that.
  if (before.pool.kubernetes?.version || after.pool.kubernetes?.version) {
    const path = poolPath(index, "kubernetes", "version");
    const maySkip = !after.inputs.inPlace && after.behaviour.has("poolMaySkipMinors");
    yield* versionRejections(before.inputs.kubernetes.text, after.inputs.kubernetes.text, maySkip, path);
  }
  if (isCloudProvider(after.providerInputs.provider) && !keepsZones(before, after)) {
    const message = `zones can only be added at the end of ${before.pool.zones?.join(", ")}`;
    yield rejected(poolPath(index, "zones"), message, NEW_POOL);
  }
  if (before.inputs.inPlace !== after.inputs.inPlace) {
    yield rejected(
      poolPath(index, "updateStrategy"),
      "a pool cannot switch between rolling and in-place updates",
      NEW_POOL,
    );
  } else if (after.inputs.inPlace) {
    yield* inPlaceRejections(before, after, index);
    yield* pendingRejections(before, after, index);
  }
}

/** Machine deployments are named by the zone's position, so only an addition at the end leaves them alone. */
export function keepsZones(before: PoolView, after: PoolView): boolean {
  return (before.pool.zones ?? []).every((zone, index) => after.pool.zones?.[index] === zone);
}

function* versionRejections(
  before: string | undefined,
  after: string | undefined,
  maySkip: boolean,
  path: FieldPath,
): Iterable<Problem> {
  if (before === undefined || after === undefined) return;
  const [old, given] = [version(before), version(after)];
  if (compareTexts(after, before) < 0) {
    const fix = `Write "${before}" or later. Maintenance may have raised it; "${old.major}.${old.minor}" follows its patches.`;
    yield rejected(path, `Kubernetes cannot be downgraded from ${before} to ${after}`, fix);
  } else if (!maySkip && given.minor > old.minor + 1) {
    yield rejected(
      path,
      `Kubernetes cannot skip a minor, from ${before} to ${after}`,
      `Go to ${old.major}.${old.minor + 1} first.`,
    );
  }
}

function* inPlaceRejections(before: PoolView, after: PoolView, index: number): Iterable<Problem> {
  const changed = (pick: (view: PoolView) => unknown): boolean => sortedJson(pick(before)) !== sortedJson(pick(after));
  const frozen: [FieldPath, boolean][] = [
    [["machine", "type"], changed(({ inputs }) => inputs.machineType)],
    [["machine", "image", "name"], changed(({ inputs }) => inputs.imageName)],
    [["cri", "name"], changed(({ inputs }) => inputs.cri)],
    [["volume"], changed(({ pool }) => pool.volume)],
  ];
  for (const [path] of frozen.filter(([, differs]) => differs)) {
    const problem = rejected(poolPath(index, ...path), "cannot change in a pool that is updated in place", NEW_POOL);
    // Gardener skips this check while the strategy changes too.
    const message = "Gardener lets this through beside the new updateStrategy, but running nodes will not get it";
    yield changed(({ pool }) => pool.updateStrategy)
      ? { ...problem, code: "edit-without-effect", severity: "warning", message }
      : problem;
  }
  for (const field of ["providerConfig", "dataVolumes"] as const) {
    if (isCloudProvider(after.providerInputs.provider) && changed(({ providerInputs }) => providerInputs[field])) {
      yield rejected(poolPath(index, field), "cannot change in a pool that is updated in place", NEW_POOL);
    }
  }
  const [old, given] = [before.inputs, after.inputs];
  if (after.behaviour.has("inPlaceImageNeverDowngrades") && compareTexts(given.imageVersion, old.imageVersion) < 0) {
    const message = `an in-place pool cannot be downgraded from ${old.imageVersion} to ${given.imageVersion}`;
    yield rejected(
      poolPath(index, "machine", "image", "version"),
      message,
      "Leave the version out to keep the stored one.",
    );
  }
  yield* nodeLocalDnsRejections(before, after.shoot);
}

/** Gardener asks this of the stored pools, so removing one in the same change does not help. */
export function* nodeLocalDnsRejections({ inputs: old }: PoolView, next: Shoot): Iterable<Problem> {
  const enabled = next.spec.systemComponents?.nodeLocalDNS?.enabled === true;
  if (old.inPlace && old.nodeLocalDns !== enabled && (old.ipvs || !atLeast(old.kubernetes, "1.34"))) {
    const message = `cannot change while pool ${old.name} is updated in place, below Kubernetes 1.34 or with IPVS`;
    yield rejected(["spec", "systemComponents", "nodeLocalDNS"], message, `Keep enabled: ${old.nodeLocalDns}.`);
  }
}

function* pendingRejections(before: PoolView, after: PoolView, index: number): Iterable<Problem> {
  const { autoInPlaceUpdate = [], manualInPlaceUpdate = [] } =
    before.shoot.status?.inPlaceUpdates?.pendingWorkerUpdates ?? {};
  if (![...autoInPlaceUpdate, ...manualInPlaceUpdate].includes(after.pool.name)) return;
  if (operationsOf(after.shoot).some(({ name }) => name === "force-in-place-update")) return;
  const settings = ({ shoot, pool, inputs }: PoolView): string => {
    const { kubeReserved, systemReserved, evictionHard, cpuManagerPolicy } = effectiveKubelet(shoot, pool) ?? {};
    const own = [
      inputs.kubernetes.text,
      inputs.imageVersion,
      pool.minimum,
      pool.maximum,
      pool.zones,
      pool.updateStrategy,
    ];
    return sortedJson([own, kubeReserved, systemReserved, evictionHard, cpuManagerPolicy]);
  };
  const edited = liveChanges(before, after).some(({ field }) =>
    /^spec\.(provider\.workers\[|kubernetes\.kubelet)/.test(field),
  );
  if (edited || settings(before) !== settings(after)) {
    const fix = "Wait for it to end, or annotate the Shoot with gardener.cloud/operation=force-in-place-update.";
    yield rejected(
      poolPath(index),
      `pool ${after.pool.name} cannot be edited while its in-place update is pending`,
      fix,
    );
  }
}
