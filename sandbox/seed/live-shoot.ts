import { coerce, compare } from "semver";
import { z } from "zod";
import { objectMetaSchema } from "../../objects/kube-object";

const offeredSchema = z.array(z.object({ version: z.string(), classification: z.string().optional() })).default([]);
const fieldsSchema = z.record(z.string(), z.unknown());

const profileSchema = z.object({
  spec: z.object({
    kubernetes: z.object({ versions: offeredSchema }).optional(),
    machineImages: z.array(z.object({ name: z.string(), versions: offeredSchema })).default([]),
  }),
});

const imageSchema = z.looseObject({ name: z.string(), version: z.string().optional() });

const manifestSchema = z.looseObject({
  metadata: objectMetaSchema,
  spec: z.looseObject({
    kubernetes: z.looseObject({ version: z.string().optional() }).nullish(),
    networking: z
      .looseObject({ services: z.string().optional(), ipFamilies: z.array(z.string()).optional() })
      .nullish(),
    provider: z.looseObject({
      type: z.string(),
      workers: z.array(z.looseObject({ machine: z.looseObject({ image: imageSchema.nullish() }) })).nullish(),
    }),
  }),
  status: fieldsSchema.nullish(),
});

type Manifest = z.infer<typeof manifestSchema>;
type Profile = z.infer<typeof profileSchema>;

export interface LiveShootOptions {
  /** The manifest, as a user keeps it. */
  readonly shoot: unknown;
  readonly cloudProfile: unknown;
  /** Of the gardenlet that last reconciled it. @default "1.140.5" */
  readonly gardenerVersion?: string;
  /** Leaves out `shoot.gardener.cloud/ignore`, so that a gardenlet counts as reconciling it. @default false */
  readonly managed?: boolean;
  /** Leaves an omitted Kubernetes version or machine image unset. @default false: the newest that is no preview */
  readonly withoutDefaults?: boolean;
  /** Replaces fields of the status, as the manifest's own status does. */
  readonly status?: Readonly<Record<string, unknown>>;
}

export type LiveShoot = Manifest & { status: { technicalID: string } };

/** A Shoot as a gardenlet copies it to its seed: with what admission filled in, and with a status. */
export function liveShoot(options: LiveShootOptions): LiveShoot {
  const manifest = manifestSchema.parse(options.shoot);
  const { metadata } = manifest;
  const spec = options.withoutDefaults
    ? manifest.spec
    : admit(manifest.spec, profileSchema.parse(options.cloudProfile));
  const namespace = metadata.namespace ?? "garden";
  const project = namespace.replace(/^garden-/, "");
  const isIPv6 = spec.networking?.ipFamilies?.[0] === "IPv6";
  const services = spec.networking?.services ?? (isIPv6 ? "fd00:10:4::/112" : "100.64.0.0/13");
  const generation = metadata.generation ?? 1;
  const ignore: Record<string, string> = options.managed ? {} : { "shoot.gardener.cloud/ignore": "true" };
  const address = (name: string): object => ({ name, url: `https://api.${metadata.name}.${project}.${name}.example` });
  return {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "Shoot",
    metadata: { ...metadata, namespace, generation, annotations: { ...metadata.annotations, ...ignore } },
    spec: { ...spec, networking: { ...spec.networking, services } },
    status: {
      technicalID: `shoot--${project}--${metadata.name}`,
      seedName: spec.seedName ?? "sandbox",
      observedGeneration: generation,
      gardener: { name: "gardenlet", version: `v${(options.gardenerVersion ?? "1.140.5").replace(/^v/, "")}` },
      lastOperation: { type: "Reconcile", state: "Succeeded", progress: 100, lastUpdateTime: "2025-01-01T00:00:00Z" },
      advertisedAddresses: [address("external"), address("internal")],
      networking: { services: [services] },
      ...manifest.status,
      ...options.status,
    },
  };
}

function admit(spec: Manifest["spec"], { spec: offered }: Profile): Manifest["spec"] {
  const version = spec.kubernetes?.version ?? newest(offered.kubernetes?.versions);
  const workers = spec.provider.workers?.map((pool) => {
    const name = pool.machine.image?.name ?? offered.machineImages[0]?.name;
    if (!name) return pool;
    const versions = offered.machineImages.find((image) => image.name === name)?.versions;
    const image = { ...pool.machine.image, name, version: pool.machine.image?.version ?? newest(versions) };
    return { ...pool, machine: { ...pool.machine, image } };
  });
  return { ...spec, kubernetes: { ...spec.kubernetes, version }, provider: { ...spec.provider, workers } };
}

function newest(offered: z.infer<typeof offeredSchema> = []): string | undefined {
  const parsed = (version: string): string => coerce(version, { loose: true })?.version ?? "0.0.0";
  const released = offered.filter(({ classification }) => classification !== "preview").map(({ version }) => version);
  return released.sort((a, b) => compare(parsed(b), parsed(a)))[0];
}
