import { AccessError, readContext } from "../cluster/access/kubeconfig";
import { readFailure } from "../cluster/read-failure";
import { withClient } from "../cluster/with-client";
import type { GardenChange } from "../features/forecast/plan/dry-run-scope";
import { gardenOfBase } from "../features/forecast/plan/live-garden";
import { isUnchanged } from "../features/forecast/plan/other-seeds";
import { shootName } from "../features/forecast/plan/pool-view";
import { type Consulted, consultGarden } from "../features/forecast/read/consult-garden";
import { readSeed } from "../features/forecast/read/read-seed";
import type { Checked } from "../findings/finding";
import type { CloudProfile } from "../objects/cloud-profile";
import type { LiveSeed } from "../planner/seeds/forecast-seeds";
import type { SeedDefaults } from "../planner/seeds/join-garden";
import type { ForecastOptions, ForecastRequest } from "./forecast-options";
import { openLiveFiles } from "./live-files";
import { readLive } from "./read-live";

export interface ProposedChange extends GardenChange {
  readonly baseProfiles: readonly CloudProfile[];
}

/** All the live state of one forecast. */
export interface Sources {
  readonly seeds: readonly LiveSeed[];
  readonly consulted?: Consulted | undefined;
  /** @default those of the flags */
  readonly defaults?: SeedDefaults;
}

/** The project that the garden's kubeconfig targets, as those of gardenctl and the dashboard do. */
export function projectOf({
  gardenKubeconfig: path,
  gardenContext: context,
}: Pick<ForecastOptions, "gardenKubeconfig" | "gardenContext">): string | undefined {
  try {
    const namespace = path && readContext(path, { path, context }).namespace;
    return namespace && /^garden(-|$)/.test(namespace) ? namespace : undefined;
  } catch (error) {
    // Opening the garden reports it.
    if (error instanceof AccessError) return undefined;
    throw error;
  }
}

function fromBase({ manifests, base = [], baseProfiles, cloudProfiles = [] }: ProposedChange): Consulted {
  const earlier = new Map(base.map((manifest) => [shootName(manifest.shoot), manifest]));
  // A profile that only the manifests have is taken to have been there before.
  const garden = gardenOfBase(base, [...cloudProfiles, ...baseProfiles]);
  const model = manifests.filter((it) => !isUnchanged(it, { base: earlier })).map(({ shoot }) => shootName(shoot));
  return { garden, manifests, admission: { dryRun: [], model: model.sort() }, findings: [] };
}

async function fromFiles(request: ForecastRequest, change: GardenChange): Promise<Checked<Sources>> {
  const { value: files, findings } = openLiveFiles(request, !request.gardenKubeconfig);
  if (!files) return { value: undefined, findings };
  const { label, seed, garden } = files;
  const settings = { gardenerVersion: request.gardenerVersion, featureGates: request.featureGate };
  const seeds = seed ? [{ label, live: await readSeed(seed), ...settings }] : [];
  const consulted = garden && (await consultGarden(garden, change, new Date()));
  return { value: { seeds, consulted }, findings };
}

async function fromClusters(request: ForecastRequest): Promise<Checked<Sources>> {
  const { value: seeds, findings } = await readLive(request);
  return { value: seeds && { seeds }, findings };
}

/** What `--live`, `--kubeconfig` and `--garden-kubeconfig` name. With none of them, the base stands for the garden. */
export async function readSources(request: ForecastRequest, change: ProposedChange): Promise<Checked<Sources>> {
  const { live, kubeconfig, gardenKubeconfig: path, gardenContext: context, namespace } = request;
  if (!live && !kubeconfig && !path) return { value: { seeds: [], consulted: fromBase(change) }, findings: [] };
  const query = { ...change, namespaces: [namespace, projectOf(request)].flatMap((it) => it ?? []) };
  const [read, garden] = await Promise.all([
    live ? fromFiles(request, query) : fromClusters(request),
    path &&
      withClient(context ?? path, { path, context }, (client) => consultGarden(client, query, new Date())).then(
        (value): Checked<Consulted> => ({ value, findings: [] }),
        (error): Checked<Consulted> => ({ value: undefined, findings: readFailure(error, "garden") }),
      ),
  ]);
  if (!garden) return read;
  const usable = read.value && (garden.value || read.value.seeds.length > 0);
  return {
    value: usable ? { ...read.value, consulted: garden.value } : undefined,
    findings: [...garden.findings, ...read.findings],
  };
}
