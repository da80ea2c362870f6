import { type Finding, isError } from "../../config/finding";
import type { ShootManifest } from "../../config/manifests";
import type { NodeSettings } from "../../config/node-settings";
import type { ShootGroup } from "../../config/seed";
import type { Consent } from "../consent";
import type { Forecast } from "../rolls/forecast";
import type { LiveShoot, Target } from "../rolls/inputs";
import type { OwnedPlan, OwnedState } from "../rolls/owned-plan";
import { planOwnedShoot, withLiveUpdates } from "../rolls/plan-owned";
import { accessSecrets } from "./content/access-secrets";
import type { ShootFacts } from "./content/inputs";
import { registryCaObjects } from "./content/registry-ca-objects";
import { renderPoolConfigs } from "./content/render-pool-configs";
import { gardenletActivity, stopGardenletAdvice } from "./gardenlet-activity";
import type { LiveNamespace } from "./live-namespace";
import { annotation, DIGEST_ANNOTATION } from "./marks";
import { handBackConsent, takeOverConsent } from "./ownership-change";
import { shootFacts } from "./shoot-facts";
import { type History, historyOf, type Provenance } from "./shoot-history";
import type { PoolNodes, ShootNodes, StateOrigin, WantedConfig } from "./shoot-nodes";
import { specDigest } from "./wanted-objects";

/** A shoot that the stack owns, or owned until this run. */
export interface ShootInput {
  readonly cluster: string;
  readonly group: ShootGroup;
  readonly manifest: ShootManifest;
  readonly live: LiveShoot;
  readonly state: LiveNamespace;
  readonly provenance?: Provenance | undefined;
  readonly settings?: NodeSettings | undefined;
}

export interface ShootPlan {
  readonly forecast: Forecast;
  readonly consents: readonly Consent[];
  /** Undefined after an error, and for a shoot that is handed back. */
  readonly nodes?: ShootNodes | undefined;
}

const firstMinorWithRfc3339 = 70;

export function planShootNodes(input: ShootInput, target: Target): ShootPlan {
  const { manifest, live, state } = input;
  const history = historyOf(live, state, input.provenance);
  const { forecast, wanted } = planKeys(manifest, history, target);
  const facts = shootFacts(manifest.id, live, state);
  const rendered = wanted && facts.value && renderPools(input, wanted, facts.value, target);
  const activity = state.cluster && gardenletActivity(state.cluster);
  const refusal = {
    code: "gardenlet-active",
    message: `a gardenlet reconciles it: ${activity}`,
    fix: stopGardenletAdvice,
  };
  const findings = [
    ...[...(activity ? [refusal] : []), ...history.problems].map((problem) => errorAbout(manifest, problem)),
    ...forecast.findings,
    ...facts.findings,
    ...(rendered?.findings ?? []),
  ];
  if (!wanted || !rendered || findings.some(isError))
    return { forecast: { pools: [], shoots: [], findings }, consents: [] };
  return {
    forecast: { ...withLiveUpdates(forecast, changedPools(rendered.pools, history)), findings },
    consents: takeOverConsent(manifest.id, history.configs),
    nodes: shootNodes(input, wanted, rendered.pools, target),
  };
}

/** The nodes run on what we last applied, which the Cluster does not show, so this is forecast like an owned shoot. */
export function planHandBack({ manifest, live, state }: ShootInput, target: Target): ShootPlan {
  const { forecast, wanted } = planKeys(manifest, historyOf(live, state, undefined), target);
  const lost = {
    code: "hand-back-without-secret",
    message: "its pool-hashes secret is missing or was edited, and gardenlet would compute other keys from it",
    fix: "Run `pulumi up` once more with owner: stack, which restores the secret.",
  };
  const stored = (live.poolHashes ?? "").split(/\s+/);
  const intact = forecast.pools.every(
    ({ key, hashVersion }) => !hashVersion.before || stored.includes(key.before ?? ""),
  );
  const findings = wanted?.poolHashes && !intact ? [errorAbout(manifest, lost)] : [];
  return {
    forecast: { ...forecast, findings: [...forecast.findings, ...findings] },
    consents: [handBackConsent(manifest.id, state.configs)],
  };
}

export function errorAbout(manifest: ShootManifest, problem: Pick<Finding, "code" | "message" | "fix">): Finding {
  return { ...problem, severity: "error", subject: manifest.id, location: manifest.locate(["metadata", "name"]) };
}

function planKeys(manifest: ShootManifest, { live, records, configs }: History, target: Target): OwnedPlan {
  const operatingSystemConfigs = configs.map(({ metadata }) => metadata.name);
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

/** Whether running nodes get other files is known exactly, from the digest of what was last sent. */
function changedPools(pools: readonly PoolNodes[], { configs }: History): string[] {
  const isChanged = ({ name, spec }: WantedConfig): boolean =>
    configs.some((live) => live.metadata.name === name && annotation(live, DIGEST_ANNOTATION) !== specDigest(spec));
  return pools.filter(({ reconcile }) => isChanged(reconcile)).map(({ name }) => name);
}

function shootNodes(
  input: ShootInput,
  { behaviour, poolHashes }: OwnedState,
  pools: readonly PoolNodes[],
  target: Target,
): ShootNodes {
  const { cluster, group, manifest, live, state, settings } = input;
  return {
    shoot: manifest.id,
    cluster,
    namespace: live.namespace,
    poolHashes:
      poolHashes === null ? undefined : { text: poolHashes, basedOn: state.poolHashes?.metadata.resourceVersion },
    accessSecrets: pools.length > 0 ? accessSecrets(live.namespace, behaviour, target.featureGates) : [],
    pools,
    layout: behaviour.nodeAgent ? "node-agent" : "downloader",
    timestampFormat: behaviour.version.minor < firstMinorWithRfc3339 ? "go" : "rfc3339",
    shootObjects: registryCaObjects(behaviour, settings),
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
