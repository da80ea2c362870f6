import { isMapping } from "../../../input/document";
import type { Shoot } from "../../../objects/shoot";

/** The named fields of a block, or of each item of a list. `true` stands for all of a value. */
interface Fields {
  readonly [name: string]: Fields | true;
}

const all = (...names: string[]): Fields => Object.fromEntries(names.map((name) => [name, true]));
const enabled = all("enabled");
const volume = all("name", "type", "size", "encrypted");

const POOL: Fields = {
  ...all("name", "minimum", "maximum", "maxSurge", "zones", "updateStrategy", "kubeletDataVolumeName"),
  ...all("providerConfig", "labels", "annotations", "sysctls", "caBundle"),
  machine: { ...all("type", "architecture"), image: all("name", "version", "providerConfig") },
  cri: { name: true, containerRuntimes: all("type", "providerConfig") },
  kubernetes: all("version", "kubelet"),
  volume,
  dataVolumes: volume,
  taints: all("key", "value", "effect"),
  systemComponents: all("allow"),
  controlPlane: {},
};

const SPEC: Fields = {
  ...all("cloudProfileName", "region", "credentialsBindingName", "secretBindingName", "seedName", "purpose"),
  cloudProfile: all("kind", "name"),
  hibernation: enabled,
  kubernetes: {
    ...all("version", "kubelet"),
    kubeProxy: all("enabled", "mode"),
    kubeControllerManager: all("nodeMonitorGracePeriod"),
  },
  networking: all("type", "pods", "nodes", "services", "ipFamilies"),
  maintenance: all("confineSpecUpdateRollout"),
  provider: { ...all("type", "infrastructureConfig"), workers: POOL, workersSettings: { sshAccess: enabled } },
  systemComponents: { nodeLocalDNS: enabled },
};

/**
 * The part of a spec that an id covers where there are no keys. Users keep ids in files, so this list is fixed: it must
 * not grow with the fields that the Shoot's schema reads.
 */
export function digestedSpec({ spec }: Shoot): unknown {
  return pick(spec, SPEC);
}

function pick(value: unknown, fields: Fields | true): unknown {
  if (fields === true) return value;
  if (Array.isArray(value)) return value.map((item) => pick(item, fields));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(fields).map(([name, inner]) => [name, pick(value[name], inner)]));
}
