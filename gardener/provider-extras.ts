// What each provider extension adds to the machine class hash. Matches generateWorkerPoolHash of provider-aws v1.73.0,
// provider-gcp v1.54.1, provider-azure v1.62.1 and provider-openstack v1.57.0. The hash also holds identifiers that
// only the cloud knows, so this tells whether it changes, and never what it is.
import { leavesOf, sortedJson } from "./json-text";
import { parseQuantity, wholeValue } from "./quantity";
import { atLeast, type Version } from "./version";
import type { HashVersion } from "./version-table";

type Config = Readonly<Record<string, unknown>>;

export interface DataVolume {
  readonly name: string;
  readonly size: string;
  readonly type?: string | undefined;
  readonly encrypted?: boolean | undefined;
}

/** The settings of a pool that only its provider may hash. */
export interface ProviderInputs {
  readonly provider: string;
  readonly encrypted?: boolean | undefined;
  readonly dataVolumes?: readonly DataVolume[] | undefined;
  readonly providerConfig?: Config | undefined;
  /** The parts of the Shoot's `infrastructureConfig` that `hashedInfrastructure` picks. */
  readonly infrastructureConfig?: Config | undefined;
}

export type ProviderField = "encrypted" | "dataVolumes" | "providerConfig" | "infrastructureConfig";
type Texts = Readonly<Partial<Record<ProviderField, string | undefined>>>;

export interface Extras {
  /** A change to one of these changes the hash. */
  readonly hashed: Texts;
  /** A change to one of these may or may not. */
  readonly uncertain?: Texts;
}

/** From this Kubernetes version a version 2 hash holds chosen fields of `providerConfig`, and no longer all of it. */
const SELECTIONS = {
  aws: {
    from: "1.34",
    hashed:
      /^(nodeTemplate\.capacity|volume|dataVolumes|iamInstanceProfile|instanceMetadataOptions|cpuOptions|capacityReservation|instanceMarketOptions|networkInterfaces|placement)\b/,
    unhashed: /^(cpuOptions\.amdSevSnp|networkInterfaces\[\d+\]\.description)$/,
  },
  gcp: {
    from: "1.35",
    hashed: /^(nodeTemplate\.capacity|gpu|volume|bootVolume|dataVolumes|minCpuPlatform|serviceAccount)\b/,
    unhashed: /^dataVolumes\[\d+\]\.storagePool$/,
  },
  azure: {
    from: "1.35",
    hashed: /^(nodeTemplate\.capacity|volume|dataVolumes|diagnosticsProfile|capacityReservation)\b/,
    unhashed: undefined,
  },
};
const NEVER_SELECTED = /^(apiVersion$|kind$|nodeTemplate\.virtualCapacity\b)/;

/** Whether the provider's admission refuses edits to an in-place pool's volumes and config, and to any pool's zones. */
export function isCloudProvider(provider: string): boolean {
  return ["aws", "gcp", "azure", "openstack"].includes(provider);
}

/** Azure hashes the managed identity, and a subnet name that depends on whether each zone has its own subnet. */
export function hashedInfrastructure(provider: string, config: Config | undefined): Config | undefined {
  if (provider !== "azure") return undefined;
  const { name, resourceGroup } = mapping(config?.identity);
  return {
    identity: name === undefined ? undefined : { name, resourceGroup },
    networks: list(mapping(config?.networks).zones).length > 0 ? { zones: ["one subnet each"] } : undefined,
  };
}

/** For a pool that is updated by rolling. */
export function providerExtras(inputs: ProviderInputs, hashVersion: HashVersion, kubernetes: Version): Extras {
  const { provider, encrypted, dataVolumes = [], providerConfig } = inputs;
  const volumes = (pick: (volume: DataVolume) => unknown[]): string => dataVolumes.flatMap(pick).filter(isSet).join();
  const config = (of: keyof typeof SELECTIONS): Extras => configExtras(of, providerConfig, hashVersion, kubernetes);
  switch (provider) {
    case "local":
      return { hashed: { providerConfig: hashVersion === 1 ? rawText(providerConfig) : undefined } };
    case "aws":
      return merge(config("aws"), {
        hashed: { encrypted: encrypted?.toString(), dataVolumes: volumes((it) => [it.size, it.type, it.encrypted]) },
      });
    case "gcp":
      return merge(config("gcp"), {
        hashed: { dataVolumes: sortedTexts(dataVolumes.map(({ name, size, type }) => [name, size, type])) },
      });
    case "azure":
      return merge(config("azure"), {
        hashed: {
          dataVolumes: volumes(({ size, type }) => [size, type]),
          infrastructureConfig: rawText(inputs.infrastructureConfig?.identity),
        },
        uncertain: { infrastructureConfig: rawText(inputs.infrastructureConfig?.networks) },
      });
    case "openstack":
      return openstackExtras(providerConfig ?? {});
    default:
      return unknownExtras(inputs);
  }
}

/** For a pool that is updated in place. */
export function inPlaceExtras(inputs: ProviderInputs): Extras {
  if (inputs.provider === "aws") return { hashed: { encrypted: inputs.encrypted?.toString() } };
  return inputs.provider === "local" || isCloudProvider(inputs.provider) ? { hashed: {} } : unknownExtras(inputs);
}

function unknownExtras({ encrypted, dataVolumes = [], providerConfig }: ProviderInputs): Extras {
  return {
    hashed: {},
    uncertain: {
      encrypted: encrypted?.toString(),
      dataVolumes: sortedJson(dataVolumes),
      providerConfig: rawText(providerConfig),
    },
  };
}

function configExtras(
  provider: keyof typeof SELECTIONS,
  config: Config | undefined,
  hashVersion: HashVersion,
  kubernetes: Version,
): Extras {
  if (hashVersion === 1) return { hashed: { providerConfig: rawText(config) } };
  const { from, hashed, unhashed } = SELECTIONS[provider];
  if (!atLeast(kubernetes, from)) return { hashed: { providerConfig: rawText(withoutVirtualCapacity(config)) } };
  const leaves = leavesOf(config, "")
    .filter(([path]) => !NEVER_SELECTED.test(path) && !unhashed?.test(path))
    .map(([path, text]) => `${path}=${path.startsWith("nodeTemplate.capacity.") ? capacityText(text) : text}`);
  return {
    hashed: { providerConfig: leaves.filter((leaf) => hashed.test(leaf)).join("\n") },
    uncertain: { providerConfig: leaves.filter((leaf) => !hashed.test(leaf)).join("\n") },
  };
}

function withoutVirtualCapacity(config: Config | undefined): Config | undefined {
  const { virtualCapacity, ...rest } = mapping(config?.nodeTemplate);
  if (!isSet(virtualCapacity)) return config;
  return { ...config, nodeTemplate: Object.keys(rest).length > 0 ? rest : undefined };
}

function capacityText(text: string): string {
  const parsed = parseQuantity(text);
  return parsed ? String(wholeValue(parsed)) : text;
}

/** A new policy makes a new server group, whose ID is hashed. */
function openstackExtras(config: Config): Extras {
  const { apiVersion: _version, kind: _kind, nodeTemplate: _template, ...settings } = config;
  const { serverGroup, machineLabels, additionalSecurityGroups, ...others } = settings;
  const labels = list(machineLabels)
    .map(mapping)
    .filter(({ triggerRollingOnUpdate }) => triggerRollingOnUpdate === true)
    .map(({ name, value }) => [name, value]);
  const hashed = [mapping(serverGroup).policy, sortedTexts(labels), sortedTexts(list(additionalSecurityGroups))];
  return { hashed: { providerConfig: sortedJson(hashed) }, uncertain: { providerConfig: sortedJson(others) } };
}

function merge(left: Extras, right: Extras): Extras {
  return {
    hashed: Object.assign({}, left.hashed, right.hashed),
    uncertain: Object.assign({}, left.uncertain, right.uncertain),
  };
}

function rawText(value: unknown): string | undefined {
  return value === undefined ? undefined : sortedJson(value);
}

function sortedTexts(values: readonly unknown[]): string {
  return values.map(sortedJson).sort().join();
}

function isSet(value: unknown): boolean {
  return value !== undefined && value !== null;
}

function mapping(value: unknown): Config {
  return typeof value === "object" && value !== null ? { ...value } : {};
}

function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}
