import type { NodeSettings } from "../../../config/node-settings";
import type { ShootGroup } from "../../../config/seed";
import { type Diagnosis, type Finding, isError } from "../../../findings/finding";
import { nodeLayoutOf } from "../../../gardener/node-layout";
import type { ShootManifest } from "../../../objects/manifests";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { poolsOf } from "../../../objects/shoot";
import { type Forecast, failedForecast } from "../../forecast/plan/forecast";
import type { LiveShoot, Target } from "../../forecast/plan/inputs";
import { manifestFinding } from "../../forecast/plan/manifest-findings";
import { unknownFields } from "../../forecast/plan/unknown-fields";
import { versionAhead, versionBehind } from "../../forecast/plan/version-behind";
import type { Consent } from "../../shared/plan/consent";
import { basisOf } from "./basis";
import { cutOffConsent } from "./cluster-ties";
import { accessSecrets } from "./content/access-secrets";
import type { ShootFacts } from "./content/inputs";
import { registryCaObjects } from "./content/registry-ca-objects";
import { renderPoolConfigs } from "./content/render-pool-configs";
import { describeLost, describeStale } from "./describe-configs";
import { gardenletActivity, stopGardenletAdvice } from "./gardenlet-activity";
import { configsOfPool, liveKeyUsers, poolOf } from "./keys-in-use";
import { kubeletSkew } from "./kubelet-skew";
import { liveEdits, withSettings } from "./live-edits";
import type { LiveNamespace } from "./live-namespace";
import { hasOwnerLabel } from "./marks";
import type { OwnedPlan, OwnedState } from "./owned-plan";
import { handBackConsent, takeOverConsent } from "./ownership-change";
import { planOwnedShoot, withLiveUpdates } from "./plan-owned";
import { remainingFaults } from "./remaining-faults";
import { leftBehindWarnings, rewrites, stalenessWarnings } from "./running-nodes";
import { shootFacts } from "./shoot-facts";
import { type History, historyOf, type Provenance } from "./shoot-history";
import { type PoolNodes, type ShootNodes, type StateOrigin, wantedNames } from "./shoot-nodes";
import { agentRightsOf } from "./shoot-roles";

/** A shoot that the stack owns, or owned until this run. */
export interface ShootInput {
  readonly cluster: string;
  readonly group: ShootGroup;
  readonly manifest: ShootManifest;
  readonly live: LiveShoot;
  readonly state: LiveNamespace;
  readonly provenance?: Provenance | undefined;
  readonly settings?: NodeSettings | undefined;
  /** The `project/stack` that plans, where that is known. */
  readonly stack?: string | undefined;
}

export interface ShootPlan {
  readonly forecast: Forecast;
  readonly consents: readonly Consent[];
  /** Undefined after an error, and for a shoot that is handed back. */
  readonly nodes?: ShootNodes | undefined;
  /** For the preview, below the forecast. */
  readonly lines?: readonly string[];
}

export function planShootNodes(input: ShootInput, target: Target): ShootPlan {
  const { manifest, live, state } = input;
  const history = historyOf(live, state, input.provenance);
  const keys = planKeys(manifest, history, target);
  const { forecast, wanted } = keys;
  // A workerless shoot has no kubelet CA, and needs nothing of its seed.
  const workerless = poolsOf(manifest.shoot).length === 0;
  const facts = workerless ? { value: undefined, findings: [] } : shootFacts(manifest.id, live, state);
  const rendered = wanted && facts.value && renderPools(input, wanted, facts.value, target);
  const activity = state.cluster && gardenletActivity(state.cluster);
  const refusal = {
    code: "gardenlet-active",
    message: `a gardenlet reconciles it: ${activity}`,
    fix: stopGardenletAdvice,
  } as const;
  const controlPlane = { running: state.apiServerVersion, inCluster: live.shoot.spec.kubernetes?.version };
  const skew = wanted ? kubeletSkew(wanted.shoot, forecast.pools, controlPlane) : [];
  const findings = [
    ...[...(activity ? [refusal] : []), ...history.problems].map((problem) => errorAbout(manifest, problem)),
    ...forecast.findings,
    ...[...unknownFields(manifest, true), ...skew].map((problem) => manifestFinding(manifest, problem)),
    ...facts.findings,
    ...(rendered?.findings ?? remainingFaults(manifest, keys, target)),
  ];
  if (!wanted || findings.some(isError)) return { forecast: failedForecast(findings), consents: [] };
  const nodes = shootNodes(input, wanted, withSettings(rendered?.pools ?? [], wanted, history.configs), target);
  const edits = liveEdits(nodes.pools, wanted, history.configs, live.shoot);
  const updated = withLiveUpdates({ ...forecast, findings }, [...edits.keys()], (pool) => edits.get(pool) ?? []);
  return withEffects(input, updated, nodes, history, facts.value);
}

/** Adds what the write does to running nodes and to older configs, which no key shows. */
function withEffects(
  { manifest, live, state, stack }: ShootInput,
  forecast: Forecast,
  nodes: ShootNodes,
  history: History,
  facts: ShootFacts | undefined,
): ShootPlan {
  const { configs } = history;
  const changed = rewrites(nodes.pools, configs);
  const warnings = [...stalenessWarnings(nodes, changed, state), ...leftBehindWarnings(nodes, history, state)].map(
    (problem): Finding => ({ ...errorAbout(manifest, problem), severity: "warning" }),
  );
  const lines = [
    ...describeStale(nodes.pools, state.configs, liveKeyUsers(live)),
    ...describeLost(nodes.pools, configs, forecast.pools),
  ];
  // A pool that is skipped would be announced as new in every run.
  const pools = forecast.pools.filter(
    ({ pool, verdict }) => verdict !== "create" || nodes.pools.some(({ name }) => name === pool),
  );
  return {
    forecast: { ...forecast, pools, findings: [...forecast.findings, ...warnings] },
    consents: [
      ...takeOverConsent(manifest.id, configs, stack),
      ...(facts ? cutOffConsent(manifest.id, changed, facts) : []),
    ],
    nodes,
    lines: lines.map((line) => `${manifest.id}: ${line}`),
  };
}

/** The nodes run on what we last applied, which the Cluster does not show, so this is forecast like an owned shoot. */
export function planHandBack({ manifest, live, state, stack }: ShootInput, target: Target): ShootPlan {
  const { forecast, wanted } = planKeys(manifest, historyOf(live, state, undefined), target);
  const lost = {
    code: "hand-back-without-secret",
    message: "its pool-hashes secret is missing or was edited, and gardenlet would compute other keys from it",
    fix: "Run `pulumi up` once more with owner: stack, which restores the secret.",
  } as const;
  const stored = (live.poolHashes ?? "").split(/\s+/);
  const intact = forecast.pools.every(
    ({ key, hashVersion }) => !hashVersion.before || stored.includes(key.before ?? ""),
  );
  // While the stack writes, the target is the version that reconciles. From here on it is gardenlet's.
  const ahead = versionAhead(live, target);
  const problems = [...(wanted?.poolHashes && !intact ? [lost] : []), ...(ahead ? [versionBehind(ahead, target)] : [])];
  const findings = problems.map((problem) => errorAbout(manifest, problem));
  return {
    forecast: { ...forecast, findings: [...forecast.findings, ...findings] },
    consents: [handBackConsent(manifest.id, state.configs, stack)],
  };
}

export function errorAbout(manifest: ShootManifest, problem: Diagnosis): Finding {
  return { ...problem, severity: "error", subject: manifest.id, location: manifest.locate(["metadata", "name"]) };
}

function planKeys(manifest: ShootManifest, { live, records, configs }: History, target: Target): OwnedPlan {
  // A removed pool's configs stay for its Machines, without a record. Its removal is not to be approved a second time.
  const known = [...poolsOf(manifest.shoot).map(({ name }) => name), ...Object.keys(records)];
  const isRemoved = (config: LiveConfig): boolean => hasOwnerLabel(config) && !known.includes(poolOf(config) ?? "");
  const current = Object.keys(records).length > 0 ? configs.filter((config) => !isRemoved(config)) : configs;
  const operatingSystemConfigs = current.map(({ metadata }) => metadata.name);
  return planOwnedShoot({ live, manifest, records, operatingSystemConfigs, adopt: true }, target);
}

function renderPools(
  { manifest, settings }: ShootInput,
  { shoot, cloudProfile, behaviour, pools }: OwnedState,
  facts: ShootFacts,
  { featureGates }: Target,
): { pools: PoolNodes[]; findings: Finding[] } {
  const common = { behaviour, featureGates, shoot, cloudProfile, facts, settings, locate: manifest.locate };
  const rendered = pools.map((owned) => ({
    owned,
    ...renderPoolConfigs({ ...common, pool: owned.pool, key: owned.key }),
  }));
  return {
    pools: rendered.flatMap(({ owned: { pool, key, hashVersion, names, record }, provision, reconcile }) => {
      if (!provision || !reconcile) return [];
      return {
        name: pool.name,
        key,
        hashVersion,
        provision: { ...provision, name: names.provision, record },
        reconcile: { ...reconcile, name: names.reconcile, record },
      };
    }),
    findings: rendered.flatMap(({ findings }) => findings),
  };
}

function shootNodes(
  input: ShootInput,
  { behaviour, poolHashes }: OwnedState,
  pools: readonly PoolNodes[],
  target: Target,
): ShootNodes {
  const { cluster, group, manifest, live, state, settings, provenance, stack } = input;
  return {
    shoot: manifest.id,
    cluster,
    namespace: live.namespace,
    poolHashes:
      poolHashes === null ? undefined : { text: poolHashes, basedOn: state.poolHashes?.metadata.resourceVersion },
    accessSecrets: pools.length > 0 ? accessSecrets(live.namespace, behaviour, target.featureGates) : [],
    pools: pools.map((pool) => ({
      ...pool,
      basis: basisOf(configsOfPool(state.configs, pool.name, wantedNames([pool])), stack),
    })),
    basis: basisOf(state.configs, stack),
    oldSeedBasis: provenance?.kind === "seed" ? basisOf(provenance.state.configs, stack) : undefined,
    layout: behaviour.nodeAgent ? "node-agent" : "downloader",
    timestampFormat: behaviour.has("rfc3339Timestamps") ? "rfc3339" : "go",
    shootObjects: registryCaObjects(behaviour, settings),
    agentRights: agentRightsOf(nodeLayoutOf(behaviour, target.featureGates)),
    origin: originOf(input),
    timeoutSeconds: group.timeoutSeconds,
    errorGraceSeconds: group.errorGraceSeconds,
  };
}

function originOf({ group: { migrateFrom, restoreFrom }, manifest }: ShootInput): StateOrigin | undefined {
  const { namespace, name } = manifest.shoot.metadata;
  if (migrateFrom) return { seed: migrateFrom.cluster };
  return restoreFrom && { shootState: restoreFrom, shoot: { namespace, name } };
}
