import { dump } from "js-yaml";
import { sha256 } from "../../../gardener/hash";
import { valuesByKey } from "../../../gardener/key-order";
import { base64 } from "../../../input/base64";
import type { KubeObject } from "../../../objects/kube-object";
import type { LiveConfig, LiveFile } from "../../../objects/operating-system-config";
import { POOL_LABEL } from "../../../objects/worker";
import { isForDownloader, type KeyUser, keyOf, poolOf, userOf } from "./keys-in-use";
import { ownerLabels } from "./marks";
import { type AgentRights, agentRoles, bootstrapBindings } from "./shoot-roles";
import { writtenAt } from "./timestamps";

export const MANAGED_RESOURCE = "shoot-gardener-node-agent";
/** gardenlet finds the ManagedResource's secrets by this label, and so cleans up ours after a hand-back. */
export const deliverySecretLabels = { "managed-resource": MANAGED_RESOURCE } as const;

export interface DeliverySecret {
  /** Ends in a hash of the data, so a secret never changes. */
  readonly name: string;
  readonly data: Readonly<Record<string, string>>;
}

/** The base64 value behind a file's `secretRef`. */
export type SecretLookup = (name: string, dataKey: string) => string;

/**
 * The reconcile configs that nodes need: the wanted ones, and those of older keys for as long as they are in use, since
 * a node that an outgoing machine set still creates joins by its old key.
 */
export function deliveredConfigs(
  configs: readonly LiveConfig[],
  wanted: readonly string[],
  users: readonly KeyUser[],
): LiveConfig[] {
  const isWanted = (config: LiveConfig): boolean => wanted.includes(config.metadata.name);
  // At hash version 1, configs for two images share a key. The last in this order wins.
  const candidates = configs
    // The shoot's secret of such a key holds the script that the downloader runs.
    .filter((config) => !isForDownloader(config))
    .filter((config) => config.spec.purpose === "reconcile" && (isWanted(config) || userOf(config, users)))
    .sort((left, right) => Number(isWanted(left)) - Number(isWanted(right)) || writtenAt(left) - writtenAt(right));
  const byKey = new Map(candidates.map((config) => [keyOf(config), config]));
  return valuesByKey(byKey);
}

/** The secrets of the ManagedResource: one for each config, and one with the roles that let nodes bootstrap. */
export function deliverySecrets(
  configs: readonly LiveConfig[],
  shootObjects: readonly KubeObject[],
  lookup: SecretLookup,
  agentRights?: AgentRights,
): DeliverySecret[] {
  const roles = agentRights ? agentRoles(configs.map(keyOf), agentRights) : [];
  return [
    ...configs.map((config) => manifestSecret(poolOf(config) ?? keyOf(config), [nodeAgentSecret(config, lookup)])),
    manifestSecret("rbac", [...roles, ...bootstrapBindings(), ...shootObjects]),
  ];
}

export function managedResourceFields(secrets: readonly DeliverySecret[]): {
  labels: Record<string, string>;
  spec: object;
} {
  return {
    labels: { origin: "gardener", ...ownerLabels },
    spec: {
      secretRefs: secrets.map(({ name }) => ({ name })),
      injectLabels: { "shoot.gardener.cloud/no-cleanup": "true" },
      keepObjects: false,
    },
  };
}

function manifestSecret(suffix: string, manifests: readonly KubeObject[]): DeliverySecret {
  const fileName = ({ kind, metadata }: KubeObject): string =>
    `${kind.toLowerCase()}__${metadata.namespace ?? ""}__${metadata.name.replaceAll(":", "_")}.yaml`;
  const data = Object.fromEntries(manifests.map((manifest) => [fileName(manifest), base64(yaml(manifest))]));
  return { name: `managedresource-${MANAGED_RESOURCE}-${suffix}-${sha256(JSON.stringify(data)).slice(0, 8)}`, data };
}

/** Holds only what the agent acts on: any other field would change the checksum, and make every node reconcile. */
function nodeAgentSecret(config: LiveConfig, lookup: SecretLookup): KubeObject {
  const { spec, status } = config;
  const text = yaml({
    apiVersion: "extensions.gardener.cloud/v1alpha1",
    kind: "OperatingSystemConfig",
    spec: {
      units: spec.units,
      files: spec.files?.map((file) => inlined(file, lookup)),
      criConfig: spec.criConfig,
      inPlaceUpdates: spec.inPlaceUpdates,
    },
    status: {
      extensionUnits: status?.extensionUnits,
      extensionFiles: status?.extensionFiles,
      inPlaceUpdates: status?.inPlaceUpdates,
    },
  });
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      name: keyOf(config),
      namespace: "kube-system",
      labels: { "gardener.cloud/role": "operating-system-config", [POOL_LABEL]: poolOf(config) ?? "" },
      annotations: { "checksum/data-script": sha256(text) },
    },
    data: { "osc.yaml": base64(text) },
  };
}

/** A node cannot read the seed's secrets. */
function inlined(file: LiveFile, lookup: SecretLookup): object {
  const { secretRef, ...content } = file.content;
  if (!secretRef) return file;
  return {
    ...file,
    content: { ...content, inline: { encoding: "b64", data: lookup(secretRef.name, secretRef.dataKey) } },
  };
}

function yaml(value: object): string {
  return dump(value, { sortKeys: true, lineWidth: -1, noRefs: true, skipInvalid: true });
}
