import { z } from "zod";
import { sortedJson } from "../../../gardener/json-text";
import type { PoolHashEntry } from "../../../gardener/pool-hashes";
import { PRESERVE_ANNOTATION } from "../../../gardener/providers/openstack";
import { parseVersion } from "../../../gardener/version";
import { behaviourOf } from "../../../gardener/version-table";
import { jsonAs } from "../../../input/json-as";
import { effectiveKubelet, type Rotation, shootSchema } from "../../../objects/shoot";
import type { NextState, PoolState } from "../../forecast/plan/judge";
import { initiationTime, viewOf } from "../../forecast/plan/pool-view";

/** A stored format: add optional fields, or a new `format`, and keep reading this one. */
const recordSchema = z.object({
  format: z.literal(1),
  gardenerVersion: z.string(),
  key: z.string(),
  hashVersion: z.literal([1, 2]),
  /** The pool's entry in the secret, by hash version. */
  storedKeys: z.record(z.string(), z.string()).optional(),
  /** How often the stack has replaced or drained the pool's nodes. Each id covers it, and so serves once. */
  rolls: z.number().optional(),
  /** Cut down to this pool, and to what is hashed or what admission keeps. */
  shoot: shootSchema,
});

/** A pool as the stack last applied it. */
export interface PoolRecord extends PoolState {
  readonly entry: PoolHashEntry | undefined;
  readonly rolls: number;
}

/** The same text for the same hash inputs, so that an edit to anything else leaves it alone. */
export function encodeRecord({ view, key, hashVersion, entry }: NextState, rolls = 0): string {
  const { shoot, pool, inputs, providerInputs, behaviour } = view;
  const { kubeReserved, systemReserved, evictionHard, cpuManagerPolicy } = effectiveKubelet(shoot, pool) ?? {};
  const kubelet = { kubeReserved, systemReserved, evictionHard, cpuManagerPolicy };
  const rotation = shoot.status?.credentials?.rotation;
  const time = (of: Rotation | undefined): object | undefined => {
    const lastInitiationTime = initiationTime(of, pool, behaviour);
    return lastInitiationTime === undefined ? undefined : { lastInitiationTime };
  };
  const times = {
    certificateAuthorities: time(rotation?.certificateAuthorities),
    serviceAccountKey: time(rotation?.serviceAccountKey),
  };
  const own = pool.kubernetes;
  const worker = {
    name: pool.name,
    machine: { type: inputs.machineType, image: { name: inputs.imageName, version: inputs.imageVersion } },
    cri: pool.cri && { name: pool.cri.name },
    kubernetes: own?.version || own?.kubelet ? { version: own.version, kubelet: own.kubelet && kubelet } : undefined,
    updateStrategy: inputs.inPlace ? pool.updateStrategy : undefined,
    volume: pool.volume,
    dataVolumes: providerInputs.dataVolumes,
    providerConfig: pool.providerConfig,
  };
  const spec = {
    kubernetes: {
      version: shoot.spec.kubernetes?.version,
      kubelet: own?.kubelet ? undefined : kubelet,
      kubeProxy: inputs.ipvs ? { enabled: true, mode: "IPVS" } : undefined,
    },
    provider: {
      type: providerInputs.provider,
      infrastructureConfig: providerInputs.infrastructureConfig,
      workers: [worker],
    },
    systemComponents: inputs.nodeLocalDns ? { nodeLocalDNS: { enabled: true } } : undefined,
  };
  const status =
    times.certificateAuthorities || times.serviceAccountKey ? { credentials: { rotation: times } } : undefined;
  const preserved = shoot.metadata.annotations?.[PRESERVE_ANNOTATION];
  const annotations = preserved === undefined ? undefined : { [PRESERVE_ANNOTATION]: preserved };
  return sortedJson({
    format: 1,
    gardenerVersion: behaviour.version.text,
    key,
    hashVersion,
    rolls: rolls || undefined,
    storedKeys: entry && Object.fromEntries(entry.keys),
    shoot: { metadata: { name: shoot.metadata.name, annotations }, spec, status },
  });
}

/** Undefined for text that this release did not write, or that is another pool's. */
export function decodeRecord(name: string, text: string): PoolRecord | undefined {
  const record = jsonAs(recordSchema, text);
  const gardener = record && parseVersion(record.gardenerVersion);
  if (!record || !gardener) return undefined;
  const { key, hashVersion, storedKeys, shoot, rolls = 0 } = record;
  const behaviour = behaviourOf(gardener, { UseGardenerNodeAgent: !key.startsWith("cloud-config-") });
  const [pool] = shoot.spec.provider.workers ?? [];
  if (!behaviour || pool?.name !== name || shoot.spec.kubernetes?.version === undefined) return undefined;
  const keys = storedKeys && new Map(Object.entries(storedKeys).map(([version, stored]) => [Number(version), stored]));
  return {
    view: viewOf(shoot, pool, behaviour),
    key,
    hashVersion,
    rolls,
    entry: keys && { name, currentVersion: hashVersion, keys },
  };
}
