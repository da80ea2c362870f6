import { z } from "zod";
import { type MigrateFrom, migrateFromSchema } from "../../../../config/migration";
import { valueAt } from "../../../../input/document";
import type { KubeObject } from "../../../../objects/kube-object";
import { certificatesIn } from "../key-formats";
import type { Server } from "../server";
import { legacyStore } from "../stores";
import {
  type Carried,
  type Component,
  carryApiServer,
  carryComponent,
  type Dropped,
  type LegacyProgram,
} from "./carry-flags";
import { listed } from "./flag-rules";
import { Sketch } from "./sketch";

export type WriterRole = Exclude<keyof MigrateFrom["workloads"], "etcd">;

/** The legacy control plane and its cluster. */
export interface DraftInput {
  /** The entry under `clusters` that reaches it. */
  readonly cluster: object;
  readonly namespace: string;
  readonly programs: Readonly<Record<"kubeApiServer" | "gardenerApiServer", LegacyProgram>> &
    Readonly<Partial<Record<WriterRole, LegacyProgram>>>;
  readonly etcd: KubeObject | undefined;
  readonly etcdServer: Server | undefined;
  readonly sidecar: Server | undefined;
  /** The keys of the legacy bucket's Secret. */
  readonly backupKeys: readonly string[];
  readonly hasAdminKubeconfig: boolean;
  /** The host in that kubeconfig. */
  readonly adminHost: string | undefined;
  readonly nodeLabels: readonly Readonly<Record<string, string>>[];
  /** Undefined if that may not be read. */
  readonly runsVpa: boolean | undefined;
}

export interface Draft {
  /** By file name. */
  readonly files: Readonly<Record<string, string>>;
  readonly blanks: readonly { readonly file: string; readonly path: string; readonly question: string }[];
  readonly dropped: readonly Dropped[];
  /** The keys of the stack's secret config that the landscape names. */
  readonly secrets: readonly string[];
}

const components: readonly (readonly [WriterRole, Component])[] = [
  ["controllerManager", "gardenerControllerManager"],
  ["scheduler", "gardenerScheduler"],
  ["admissionController", "gardenerAdmissionController"],
];

/** A Garden that serves as the legacy control plane does, and the landscape that moves to it. */
export function draft(input: DraftInput): Draft {
  const { programs } = input;
  const carried: Carried = { garden: skeleton(input), companions: [], dropped: [], unencrypted: [] };
  carryApiServer("kube-apiserver", programs.kubeApiServer, carried);
  carryApiServer("gardener-apiserver", programs.gardenerApiServer, carried);
  for (const [role, component] of components) {
    const program = programs[role];
    if (program) carryComponent(component, program, carried);
  }
  const { landscape, secrets } = landscapeOf(input, carried);
  const manifests = [carried.garden, ...carried.companions.map((object) => new Sketch({ ...object }))];
  const blanksOf = (file: string, { blanks }: Sketch): Draft["blanks"] =>
    [...blanks].map(([path, question]) => ({ file, path, question }));
  return {
    files: {
      "garden.yaml": manifests.map((each) => each.toYaml()).join("---\n"),
      "landscape.yaml": landscape.toYaml(),
    },
    blanks: [...blanksOf("garden.yaml", carried.garden), ...blanksOf("landscape.yaml", landscape)],
    dropped: [...carried.dropped, ...etcdFlags(input)],
    secrets,
  };
}

const backupSecret = "virtual-garden-etcd-backup";

/** The types of Gardener's provider extensions, by the names of etcd-backup-restore. */
const extensionTypes: Readonly<Record<string, string>> = {
  S3: "aws",
  ABS: "azure",
  GCS: "gcp",
  Swift: "openstack",
  OSS: "alicloud",
  Local: "local",
};

const claimSchema = z.object({
  storageClassName: z.string().optional(),
  resources: z.object({ requests: z.object({ storage: z.union([z.string(), z.number()]) }) }),
});

const fullVersion = ({ version }: Server): string | undefined => (version?.parts === 3 ? version.text : undefined);
const unlessEmpty = <T>(items: readonly T[]): readonly T[] | undefined => (items.length > 0 ? items : undefined);

function skeleton(input: DraftInput): Sketch {
  const { programs, etcd } = input;
  const garden = new Sketch({
    apiVersion: "operator.gardener.cloud/v1alpha1",
    kind: "Garden",
    metadata: { name: "garden" },
  });
  const ask = (path: string, value: unknown, question: string): void =>
    garden.setOrAsk(`spec.${path}`, value, question);
  const set = (path: string, value: unknown): void => garden.set(`spec.${path}`, value);
  const labelled = (label: string): string[] =>
    [...new Set(input.nodeLabels.flatMap((labels) => labels[`topology.kubernetes.io/${label}`] ?? []))].sort();
  const [regions, zones] = [labelled("region"), labelled("zone")];
  ask("runtimeCluster.networking.pods", undefined, "the pod ranges of the operator's cluster, as a list");
  ask("runtimeCluster.networking.services", undefined, "the service ranges of the operator's cluster, as a list");
  ask("runtimeCluster.ingress.domains", undefined, "a domain for its ingresses, as [{name: DOMAIN}]");
  set("runtimeCluster.ingress.controller.kind", "nginx");
  ask(
    "runtimeCluster.provider.region",
    regions.length === 1 ? regions[0] : undefined,
    "the region of the operator's cluster",
  );
  if (zones.length > 0) set("runtimeCluster.provider.zones", zones);
  const enablesVpa = input.runsVpa === undefined ? undefined : !input.runsVpa;
  ask(
    "runtimeCluster.settings.verticalPodAutoscaler.enabled",
    enablesVpa,
    "true, unless the cluster runs a VPA of its own",
  );

  if (Number(valueAt(etcd, ["spec", "replicas"])) >= 3) set("virtualCluster.controlPlane.highAvailability", {});
  const domains = unlessEmpty(domainsOf(input).map((name) => ({ name })));
  ask("virtualCluster.dns.domains", domains, "[{name: DOMAIN}]; clients will reach the garden as api.DOMAIN");
  const provider = extensionTypes[legacyStore(input.sidecar, undefined)?.provider ?? ""];
  ask("virtualCluster.etcd.main.backup.provider", provider, "the type of the bucket's provider extension, such as aws");
  ask("virtualCluster.etcd.main.backup.bucketName", undefined, "a new bucket, which nothing else uses");
  set("virtualCluster.etcd.main.backup.secretRef.name", backupSecret);
  const claim = claimSchema.safeParse(valueAt(etcd, ["spec", "volumeClaimTemplates", 0, "spec"])).data;
  if (claim)
    set("virtualCluster.etcd.main.storage", {
      capacity: claim.resources.requests.storage,
      className: claim.storageClassName,
    });
  const [kube, gardener] = [programs.kubeApiServer.server, programs.gardenerApiServer.server];
  ask("virtualCluster.kubernetes.version", fullVersion(kube), "the version of the legacy kube-apiserver, in quotes");
  ask(
    "virtualCluster.gardener.clusterIdentity",
    gardener.flag("cluster-identity"),
    "that in ConfigMap kube-system/cluster-identity of the legacy garden",
  );
  set("virtualCluster.maintenance.timeWindow", { begin: "020000+0000", end: "030000+0000" });
  // Without the flag, kube-apiserver has taken this range.
  set("virtualCluster.networking.services", listed([kube.flag("service-cluster-ip-range") ?? "10.0.0.0/24"]));
  return garden;
}

/** The gateway serves `api.` and `gardener.` of each domain, so only such names can survive. */
function domainsOf({ adminHost, programs }: DraftInput): string[] {
  const [certificate] = certificatesIn(programs.kubeApiServer.files["tls-cert-file"]?.text ?? "");
  const names = certificate?.subjectAltName?.split(", ").map((name) => name.replace(/^DNS:/, "")) ?? [];
  const domains = [adminHost ?? "", ...names].flatMap(
    (host) => /^(?:api|gardener)\.([a-z0-9-]+(?:\.[a-z0-9-]+)+)$/.exec(host)?.[1] ?? [],
  );
  return [...new Set(domains)].filter((domain) => !/\.svc(\.|$)/.test(domain));
}

function landscapeOf(input: DraftInput, { unencrypted }: Carried): { landscape: Sketch; secrets: string[] } {
  const { programs, namespace, cluster } = input;
  const landscape = new Sketch({ apiVersion: "shootwright/v1", kind: "Landscape" });
  const secrets: string[] = [];
  const secret = (name: string): object => {
    secrets.push(name);
    return { secretConfig: name };
  };
  landscape.setOrAsk(
    "gardenerVersion",
    fullVersion(programs.gardenerApiServer.server),
    "that of the legacy control plane",
  );
  landscape.set("clusters", { legacy: cluster, runtime: cluster });
  landscape.set("garden", { cluster: "runtime", manifest: "garden.yaml" });
  const isLocal = legacyStore(input.sidecar, undefined)?.provider === "Local";
  const keys = isLocal ? ["hostPath"] : input.backupKeys.filter((key) => key !== "bucketName");
  const data = keys.map((key) => [
    key,
    secret(`backup-${key}`.replace(/[^a-zA-Z\d]+(.?)/g, (_, next) => next.toUpperCase())),
  ]);
  const question = "the new bucket's credentials, each as KEY: {secretConfig: NAME}";
  landscape.setOrAsk(
    `garden.secrets.${backupSecret}`,
    data.length > 0 ? Object.fromEntries(data) : undefined,
    question,
  );
  const defaults: Record<string, string | undefined> = migrateFromSchema.shape.workloads.parse(undefined);
  const workloads = Object.entries(programs).flatMap(([role, { name }]) =>
    name === defaults[role] ? [] : [[role, name]],
  );
  landscape.set("garden.migrateFrom", {
    cluster: "legacy",
    ...(namespace !== "garden" && { namespace }),
    until: "prepare",
    ...(workloads.length > 0 && { workloads: Object.fromEntries(workloads) }),
    ...(unencrypted.length > 0 && { unencrypted }),
    ...(!input.hasAdminKubeconfig && { adminKubeconfig: secret("legacyAdminKubeconfig") }),
    recoveryKit: { file: "recovery-kit.yaml.enc", passphrase: secret("kitPassphrase") },
  });
  return { landscape, secrets };
}

const etcdWiring =
  /^(storage-provider|store-(container|prefix)|data-dir|name|endpoints|cacert|cert|key|insecure-.*|server-(port|cert|key)|.*-temp-.*|(listen|advertise|initial|peer|client)-.*|(cert|key|trusted-ca)-file)$/;

function etcdFlags({ etcd, etcdServer, sidecar }: DraftInput): Dropped[] {
  return [etcdServer, sidecar].flatMap((server) =>
    (server?.flagNames ?? [])
      .filter((flag) => !etcdWiring.test(flag))
      .map((flag) => ({
        workload: `${etcd?.metadata.name}, container ${server?.container.name}`,
        what: `--${flag}`,
        why: "the operator runs ETCD with its own settings",
      })),
  );
}
