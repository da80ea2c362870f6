// Matches generateWorkerPoolHash of provider-azure 1.27.0 to 1.66.0, and its webhook for the network layout.
import { sortedJson } from "../json-text";
import { atLeast, type Version } from "../version";
import { Block, type Config, list, mapping } from "./block";
import type { Provider, ProviderPool, Value } from "./provider";
import { capacity, valuesOf, volumesByName, wholeConfig, withoutVirtualCapacity } from "./values";

/** With the value `true`, releases before `SCALE_SETS_ONLY` move a shoot from its availability set to scale sets. */
export const SCALE_SET_ANNOTATION = "migration.azure.provider.extensions.gardener.cloud/vmo";
export const SCALE_SETS_ONLY = "1.56.0";

/** Azure hashes the managed identity, and a subnet name that depends on whether each zone has its own subnet. */
export function hashedInfrastructure(provider: string, config: Config | undefined): Config | undefined {
  if (provider !== "azure") return undefined;
  const { name, resourceGroup } = mapping(config?.identity);
  return {
    identity: name === undefined ? undefined : { name, resourceGroup },
    networks: list(mapping(config?.networks).zones).length > 0 ? { zones: ["one subnet each"] } : undefined,
  };
}

/** When a shoot goes to one subnet per zone, the zone with the old range keeps the old subnet, and so its hash. */
export function inheritingZone(before: Config | undefined, after: Config | undefined): string | undefined {
  const range = mapping(before?.networks).workers;
  const zones = list(mapping(after?.networks).zones).map(mapping);
  return range === undefined ? undefined : zones.find(({ cidr }) => cidr === range)?.name?.toString();
}

function chosenFields(config: Block): string[] {
  return [
    ...capacity(config),
    ...config.within("volume", (it) => it.texts("caching", "diskControllerType")),
    ...config.within("dataVolumes", (it) => [
      it.textOr("name", ""),
      ...it.within("imageRef", (image) => image.texts("urn", "id", "communityGalleryImageID", "sharedGalleryImageID")),
    ]),
    ...config.within("diagnosticsProfile", (it) => [it.textOr("enabled", "false"), ...it.texts("storageURI")]),
    ...config.within("capacityReservation", (it) => it.texts("capacityReservationGroupID")),
  ];
}

function earlyFields(config: Block, release: Version): string[] {
  return config.within("diagnosticsProfile", (it) => {
    if (!atLeast(release, "1.52")) return it.texts("storageURI");
    return it.textOr("enabled", "false") === "true" ? ["DiagnosticsProfileEnabled", ...it.texts("storageURI")] : [];
  });
}

function configValues({ providerConfig, kubernetes }: ProviderPool, release: Version): Value[] {
  if (!atLeast(release, "1.53")) return valuesOf("providerConfig", earlyFields(new Block(providerConfig), release));
  if (!atLeast(release, "1.60")) return wholeConfig(providerConfig);
  if (!atLeast(kubernetes, "1.35")) return wholeConfig(withoutVirtualCapacity(providerConfig));
  return valuesOf("providerConfig", chosenFields(new Block(providerConfig)));
}

/** No setting of the pool stands in for a scale set or a subnet: the forecast follows their causes by themselves. */
function cloudValues({ cloud, infrastructureConfig }: ProviderPool): Value[] {
  if (cloud) return valuesOf("infrastructureConfig", [cloud.identity, cloud.scaleSet, cloud.subnet]);
  const identity = infrastructureConfig?.identity;
  return identity ? [{ field: "infrastructureConfig", text: sortedJson(identity), standIn: true }] : [];
}

export const azure: Provider = {
  turns: [
    { release: "1.27.0", gardener: 44 },
    { release: "1.46.0", gardener: 99 },
    { release: "1.52.0", gardener: 113 },
    { release: "1.53.0", gardener: 118 },
    { release: SCALE_SETS_ONLY, gardener: 130 },
    { release: "1.60.0", gardener: 140 },
  ],
  newest: "1.66.0",
  hashVersion2From: "1.46.0",
  hashVersion1GoneFrom: "1.66.0",
  values: (pool, release) => [
    // The hash takes them as listed, but the extension has sorted that very list by then.
    ...volumesByName(pool, ({ size, type }) => [size, type]),
    ...cloudValues(pool),
    ...(pool.hashVersion === 2 ? configValues(pool, release) : []),
  ],
  readConfig: chosenFields,
};
