// Matches generateWorkerPoolHash of provider-aws 1.34.0 to 1.76.2.
import { atLeast, type Version } from "../version";
import { Block } from "./block";
import type { Provider, ProviderPool, Value } from "./provider";
import {
  capacity,
  hasVirtualCapacity,
  rootEncryption,
  valuesOf,
  volumesAsListed,
  wholeConfig,
  withoutVirtualCapacity,
} from "./values";

const metadataOptions = (config: Block): string[] =>
  config.within("instanceMetadataOptions", (it) => it.texts("httpTokens", "httpPutResponseHopLimit"));

function networkInterface(entry: Block): string[] {
  return [
    entry.textOr("type", "interface"),
    entry.textOr("deviceIndex", "0"),
    ...entry.texts("networkCardIndex"),
    ...entry.within("networkCardIndexRange", (range) => [range.textOr("from", "0"), range.textOr("to", "0")]),
    ...entry.texts("subnetID"),
    ...entry.skip("description"),
  ];
}

function chosenFields(config: Block, hashesSevSnp = true): string[] {
  return [
    ...capacity(config),
    ...config.within("volume", (it) => it.texts("iops", "throughput")),
    ...config.within("dataVolumes", (it) => [it.textOr("name", ""), ...it.texts("iops", "throughput", "snapshotID")]),
    ...config.within("iamInstanceProfile", (it) => it.texts("name", "arn")),
    ...metadataOptions(config),
    ...config.within("cpuOptions", (it) => [
      ...it.texts("coreCount", "threadsPerCore"),
      ...(hashesSevSnp ? it.texts("amdSevSnp").map((mode) => `amdSevSnp=${mode}`) : []),
    ]),
    ...config.within("capacityReservation", (it) =>
      it.texts("capacityReservationPreference", "capacityReservationId", "capacityReservationResourceGroupArn"),
    ),
    ...config.within("instanceMarketOptions", (it) => [it.textOr("marketType", "")]),
    ...config.within("networkInterfaces", networkInterface),
    ...config.within("placement", (it) => it.texts("groupId", "tenancy", "hostId", "partitionNumber", "affinity")),
  ];
}

function earlyFields(config: Block): string[] {
  return [
    ...config.within("cpuOptions", (it) => it.texts("coreCount", "threadsPerCore")),
    ...config.within("iamInstanceProfile", (it) => it.texts("arn", "name")),
    ...metadataOptions(config),
  ];
}

function configValues({ providerConfig, kubernetes }: ProviderPool, release: Version): Value[] {
  const config = new Block(providerConfig);
  if (!atLeast(release, "1.62")) return valuesOf("providerConfig", earlyFields(config));
  if (!atLeast(release, "1.66")) return wholeConfig(providerConfig);
  const whole = wholeConfig(withoutVirtualCapacity(providerConfig));
  if (!atLeast(release, "1.67")) {
    // Beside virtualCapacity, this one minor hashes its own Go struct, whose text is never that of the manifest.
    const asStruct = (value: Value): Value => ({ ...value, text: `struct ${value.text}`, standIn: true });
    return hasVirtualCapacity(providerConfig) ? whole.map(asStruct) : whole;
  }
  if (!atLeast(kubernetes, "1.34")) return whole;
  return valuesOf("providerConfig", chosenFields(config, atLeast(release, "1.76.2")));
}

export const aws: Provider = {
  turns: [
    { release: "1.34.0", gardener: 40 },
    { release: "1.57.0", gardener: 99 },
    { release: "1.62.0", gardener: 119 },
    { release: "1.66.0", gardener: 131 },
    { release: "1.67.0", gardener: 134 },
    { release: "1.76.2", earliest: "1.73.1", gardener: 146, needsGardener: true },
  ],
  newest: "1.76.2",
  hashVersion2From: "1.57.0",
  hashVersion1GoneFrom: "1.76.2",
  values: (pool, release) => [...volumesAsListed(pool), ...(pool.hashVersion === 2 ? configValues(pool, release) : [])],
  inPlaceValues: rootEncryption,
  readConfig: chosenFields,
};
