/** Those whose machine classes the oracle computes exactly. */
export const providers = ["local", "openstack", "alicloud"] as const;
export type Provider = (typeof providers)[number];

export const kubernetesVersions = ["1.33.4", "1.33.9", "1.34.2", "1.34.5", "1.35.1", "1.36.0"];
export const imageVersions = ["1877.4.0", "1877.9.0", "1878.1.0", "2150.0.0"];
export const zones = ["a", "b", "c"];

const machineTypes = [
  { name: "small", cpu: "2", memory: "8Gi", architecture: "amd64" },
  { name: "medium", cpu: "4", memory: "16Gi", architecture: "amd64" },
  { name: "large", cpu: "48", memory: "384Gi", architecture: "amd64" },
  { name: "arm", cpu: "4", memory: "16Gi", architecture: "arm64" },
];

const images = ["gardenlinux", "ubuntu"];

/** The CloudProfile from which the random Shoots of a provider choose. */
export function profileOf(provider: Provider): object {
  const classified = (version: string, index: number, all: readonly string[]): object => ({
    version,
    classification: index === 0 ? "deprecated" : index === all.length - 1 ? "preview" : undefined,
  });
  const support = {
    architectures: ["amd64", "arm64"],
    cri: [{ name: "containerd", containerRuntimes: [{ type: "gvisor" }] }],
    inPlaceUpdates: { supported: true, minVersionForUpdate: imageVersions[0] },
  };
  const versions = imageVersions.map(classified).map((version) => ({ ...version, ...support }));
  return {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "CloudProfile",
    metadata: { name: provider },
    spec: {
      type: provider,
      kubernetes: { versions: kubernetesVersions.map(classified) },
      machineImages: images.map((name) => ({ name, versions })),
      machineTypes: machineTypes.map((type) => ({ ...type, gpu: "0", usable: true })),
      volumeTypes: ["fast", "slow"].map((name) => ({ name, class: "standard", usable: true })),
      regions: [{ name: "region", zones: zones.map((name) => ({ name })) }],
      providerConfig: provider === "alicloud" ? alicloudImages() : undefined,
    },
  };
}

/** Alibaba Cloud's webhook encrypts the root volume of a customer's own image, whose ID starts with `m-`. */
function alicloudImages(): object {
  const versionsOf = (name: string): object[] =>
    imageVersions.map((version) => ({
      version,
      regions: [{ name: "region", id: name === "gardenlinux" ? `m-${version}` : `${name}_${version}.vhd` }],
    }));
  return {
    apiVersion: "alicloud.provider.extensions.gardener.cloud/v1alpha1",
    kind: "CloudProfileConfig",
    machineImages: images.map((name) => ({ name, versions: versionsOf(name) })),
  };
}
