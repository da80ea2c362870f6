import fc from "fast-check";
import { inDays } from "./example-garden";

const core = "core.gardener.cloud/v1beta1";
export const namespace = "garden-windows";
const [past, future] = [inDays(-30), inDays(300)];

const versionsOf = (majors, minors, patches) =>
  majors.flatMap((major) => minors.flatMap((minor) => patches.map((patch) => `${major}.${minor}.${patch}`)));
const rarely = (...values) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, fc.constantFrom(...values));

const unavailable = { lifecycle: [{ classification: "preview", startTime: future }] };
const stage = fc.constantFrom(
  ...[{}, {}, {}, {}, { classification: "preview" }, { classification: "deprecated" }],
  ...[{ expirationDate: past }, { expirationDate: past }, { classification: "deprecated", expirationDate: past }],
  { expirationDate: future },
  { lifecycle: [{ classification: "deprecated" }, { classification: "expired", startTime: past }] },
  { lifecycle: [{ classification: "deprecated" }, { classification: "expired", startTime: future }] },
  unavailable,
);

const offered = (versions, fields) =>
  fc.uniqueArray(fc.record({ version: fc.constantFrom(...versions), stage, ...fields }), {
    selector: ({ version }) => version,
    minLength: 2,
    maxLength: 7,
    size: "max",
  });

const recipe = fc.record({
  kubernetes: offered(versionsOf([1], [32, 33, 34, 35], [1, 2, 10]), {}),
  images: offered([...versionsOf([1, 2, 10], [0, 1, 10], [0, 2]), "1.1.2-rc1"], {
    architecture: rarely("arm64"),
    boot: rarely("uefi", "bios"),
    gvisor: fc.boolean(),
    kubeletVersionConstraint: rarely("< 1.34", ">= 1.33"),
    inPlace: fc.constantFrom("from-any", "from-any", "from-2", "no"),
  }),
  updateStrategy: fc.constantFrom("patch", "minor", "major"),
  capabilities: fc.boolean(),
  autoUpdate: fc.record({ kubernetesVersion: fc.boolean(), machineImageVersion: fc.boolean() }),
  controlPlane: fc.nat(5),
  pools: fc.array(
    fc.record({ image: fc.nat(6), kubernetes: rarely(0, 1, 2), gvisor: rarely(true), inPlace: rarely(true) }),
    { minLength: 1, maxLength: 2 },
  ),
  extendsExpiry: rarely(true),
});

const ascending = (left, right) => left.version.localeCompare(right.version, "en", { numeric: true });

/**
 * A Shoot cannot be created on what has expired. So each case has a profile that admits its Shoot (`lenient`), and the
 * one under which it is then maintained.
 */
function caseOf(name, { kubernetes, images, updateStrategy, capabilities, autoUpdate, pools, ...picks }) {
  const releases = kubernetes.toSorted(ascending);
  const pick = (versions, index) => {
    const available = versions.filter(({ stage }) => stage !== unavailable);
    return (available[index % available.length] ?? versions[0]).version;
  };
  const version = pick(releases, picks.controlPlane);
  const olderOrSame = releases.filter((release) => ascending(release, { version }) <= 0);
  const workers = pools.map((pool, index) => ({
    name: `pool-${index}`,
    minimum: 1,
    maximum: 2,
    machine: { type: "small", image: { name: "alpha", version: pick(images, pool.image) } },
    cri: { name: "containerd", containerRuntimes: pool.gvisor && [{ type: "gvisor" }] },
    kubernetes: pool.kubernetes === undefined ? undefined : { version: olderOrSame.at(pool.kubernetes - 2)?.version },
    updateStrategy: pool.inPlace && "AutoInPlaceUpdate",
  }));

  const imageOf = ({ version, stage, architecture = "amd64", boot, gvisor, inPlace, kubeletVersionConstraint }) => ({
    ...{ version, ...stage, kubeletVersionConstraint, architectures: [architecture] },
    cri: [{ name: "containerd", containerRuntimes: gvisor ? [{ type: "gvisor" }] : undefined }],
    capabilityFlavors: capabilities ? [{ architecture: [architecture], boot: boot && [boot] }] : undefined,
    inPlaceUpdates: { supported: inPlace !== "no", minVersionForUpdate: inPlace === "from-2" ? "2.0.0" : "1.0.0" },
  });
  const profileOf = (versions, imageVersions) => ({
    ...{ apiVersion: core, kind: "CloudProfile", metadata: { name } },
    spec: {
      ...{ type: "local", regions: [{ name: "r1" }], kubernetes: { versions } },
      machineImages: [{ name: "alpha", updateStrategy, versions: imageVersions.map(imageOf) }],
      machineTypes: [
        {
          ...{ name: "small", cpu: "2", gpu: "0", memory: "8Gi", architecture: "amd64" },
          capabilities: capabilities ? { architecture: ["amd64"], boot: ["uefi"] } : undefined,
        },
      ],
      machineCapabilities: capabilities
        ? [
            { name: "architecture", values: ["amd64", "arm64"] },
            { name: "boot", values: ["uefi", "bios"] },
          ]
        : undefined,
    },
  });
  // The garden lets the newest Kubernetes version have no end.
  const staged = releases.map((it) => ({ version: it.version, ...(it !== releases.at(-1) && it.stage) }));
  // No version can go back to being unavailable.
  const earlier = (stage) => (stage?.lifecycle === unavailable.lifecycle ? unavailable : {});
  const expired = staged.find((it) => it.version === version && it.expirationDate === past);

  return {
    name,
    lenient: profileOf(
      staged.map((it) => ({ version: it.version, ...earlier(it) })),
      images.map(({ version, stage }) => ({ version, stage: earlier(stage), gvisor: true })),
    ),
    profile: profileOf(staged, images),
    namespacedProfile: expired &&
      picks.extendsExpiry && {
        ...{ apiVersion: core, kind: "NamespacedCloudProfile", metadata: { name, namespace } },
        spec: {
          parent: { kind: "CloudProfile", name },
          kubernetes: { versions: [{ version, expirationDate: future }] },
        },
      },
    shoot: {
      ...{ apiVersion: core, kind: "Shoot", metadata: { name, namespace } },
      spec: {
        ...{ cloudProfile: { kind: "CloudProfile", name }, credentialsBindingName: "cloud", region: "r1" },
        kubernetes: { version },
        networking: { type: "calico", nodes: "10.250.0.0/16" },
        maintenance: { autoUpdate, timeWindow: farWindow() },
        provider: { type: "local", workers },
      },
    },
  };
}

/** Half a day away, so that no run starts by itself. */
function farWindow() {
  const hour = (ahead) => `${String((new Date().getUTCHours() + ahead) % 24).padStart(2, "0")}0000+0000`;
  return { begin: hour(12), end: hour(13) };
}

export function randomCases(count: number, seed: number) {
  return fc.sample(recipe, { numRuns: count, seed, unbiased: true }).map((it, index) => caseOf(`c${index}`, it));
}

/** Its first run raises the image, but only under the second of its profiles. */
export function canaryCase() {
  const image = (version, stage) => ({ version, stage, gvisor: true });
  return caseOf("canary", {
    kubernetes: [{ version: "1.34.1" }],
    images: [image("1.0.0", { expirationDate: past }), image("1.0.2", {})],
    autoUpdate: { kubernetesVersion: false, machineImageVersion: false },
    ...{ updateStrategy: "patch", controlPlane: 0, pools: [{ image: 0 }] },
  });
}
