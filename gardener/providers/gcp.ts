// Matches generateWorkerPoolHash of provider-gcp 1.22.0 to 1.58.2.
import { atLeast, type Version } from "../version";
import { Block } from "./block";
import type { Provider, ProviderPool, Value } from "./provider";
import { byName, capacity, valuesOf, volumesByName, wholeConfig, withoutVirtualCapacity } from "./values";

const PERFORMANCE = ["provisionedIops", "provisionedThroughput"];
const KMS = ["kmsKeyName", "kmsKeyServiceAccount"];

const gpu = (config: Block): string[] =>
  config.within("gpu", (it) => [it.textOr("acceleratorType", ""), it.textOr("count", "0")]);

function chosenFields(config: Block): string[] {
  return [
    ...capacity(config),
    ...gpu(config),
    ...config.within("volume", (it) => [
      it.textOr("interface", ""),
      ...it.within("encryption", (encryption) => KMS.map((key) => encryption.textOr(key, ""))),
    ]),
    ...config.within("bootVolume", (it) => [...it.texts(...PERFORMANCE), it.textOr("storagePool", "")]),
    ...config.within("dataVolumes", (it) => [
      it.textOr("name", ""),
      ...it.texts(...PERFORMANCE, "sourceImage"),
      ...it.skip("storagePool"),
    ]),
    ...config.texts("minCpuPlatform"),
    ...config
      .within("advancedMachineFeatures", (it) => it.texts("enableNestedVirtualization"))
      .map((enabled) => `enableNestedVirtualization=${enabled}`),
    ...config.within("serviceAccount", (it) => [it.textOr("email", ""), ...it.texts("scopes")]),
  ];
}

function earlyFields(config: Block): string[] {
  const disks = config.within("dataVolumes", (disk) => [{ name: disk.textOr("name", ""), disk }]);
  return [
    ...disks.sort(byName).flatMap(({ name, disk }) => [name, ...disk.texts("sourceImage", ...PERFORMANCE)]),
    ...config.texts("minCpuPlatform"),
    ...gpu(config),
    ...config.within("serviceAccount", (it) => [it.textOr("email", ""), ...it.texts("scopes").sort()]),
    ...config.within("volume", (it) => [
      ...it.within("encryption", (encryption) => encryption.texts(...KMS)),
      ...it.texts("interface"),
    ]),
  ];
}

function configValues({ providerConfig, kubernetes }: ProviderPool, release: Version): Value[] {
  if (!atLeast(release, "1.44")) return valuesOf("providerConfig", earlyFields(new Block(providerConfig)));
  if (!atLeast(release, "1.50")) return wholeConfig(providerConfig);
  if (!atLeast(kubernetes, "1.35")) return wholeConfig(withoutVirtualCapacity(providerConfig));
  return valuesOf("providerConfig", chosenFields(new Block(providerConfig)));
}

function values(pool: ProviderPool, release: Version): Value[] {
  if (pool.hashVersion === 1) return [];
  const volumes = volumesByName(pool, ({ name, size, type, encrypted }) => [
    name,
    size,
    atLeast(release, "1.43") ? type : undefined,
    encrypted && !atLeast(release, "1.44") ? encrypted : undefined,
  ]);
  return [...volumes, ...configValues(pool, release)];
}

export const gcp: Provider = {
  turns: [
    { release: "1.22.0", gardener: 44 },
    { release: "1.38.0", gardener: 99 },
    { release: "1.43.0", gardener: 113 },
    { release: "1.44.0", gardener: 118 },
    { release: "1.50.0", gardener: 139 },
  ],
  newest: "1.58.2",
  hashVersion2From: "1.38.0",
  hashVersion1GoneFrom: "1.54.0",
  values,
  readConfig: chosenFields,
};
