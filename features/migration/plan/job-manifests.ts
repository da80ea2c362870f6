import type { MigrateFrom } from "../../../config/migration";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import type { StartJob } from "./job-results";
import type { Server } from "./server";
import { credentialFiles, type Store } from "./stores";

/** The legacy bucket's credentials, copied into the operator's cluster. */
export const sourceSecretName = "shootwright-migration-source";

/** The way of a snapshot from legacy ETCD to the operator's prefix. */
export interface Route {
  readonly source: Store;
  readonly target: Store;
  readonly scratch: Store;
  /** Holds both the target and the scratch prefix. */
  readonly folder: Store;
  readonly image: string;
}

const home = "/home/nonroot";

// Gardener's namespaces deny all traffic but what a pod's labels ask for.
const egressLabels = Object.fromEntries(
  ["dns", "public-networks", "private-networks"].map((peer) => [`networking.gardener.cloud/to-${peer}`, "allowed"]),
);

function job(name: string, namespace: string, from: MigrateFrom, pod: object): KubeObject {
  const labels = { "app.kubernetes.io/managed-by": "shootwright", "app.kubernetes.io/component": "migration" };
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name, namespace, labels },
    spec: {
      backoffLimit: 0,
      activeDeadlineSeconds: Math.ceil(from.timeoutSeconds),
      ttlSecondsAfterFinished: 7 * 86_400,
      template: {
        metadata: { labels: { ...egressLabels, ...from.jobs.podLabels, ...labels } },
        spec: { restartPolicy: "Never", automountServiceAccountToken: false, enableServiceLinks: false, ...pod },
      },
    },
  };
}

function confined(user: number): object {
  return {
    runAsUser: user,
    runAsNonRoot: user !== 0,
    allowPrivilegeEscalation: false,
    seccompProfile: { type: "RuntimeDefault" },
    ...(user !== 0 && { capabilities: { drop: ["ALL"] } }),
  };
}

/** Asks the sidecar of the ETCD pod at `address` for a full snapshot. No Service need expose its port. */
export function snapshotJob(
  { name, trial }: StartJob,
  from: MigrateFrom,
  sidecar: Server,
  address: string,
): KubeObject {
  const host = address.includes(":") ? `[${address}]` : address;
  const tls = sidecar.flag("server-cert") !== undefined;
  const url = `${tls ? "https" : "http"}://${host}:${sidecar.flag("server-port") ?? 8080}/snapshot/full?final=${!trial}`;
  // No certificate names a pod's address. The request holds no secret, and the answer is checked against the bucket.
  const command = [
    "curl",
    "--silent",
    "--show-error",
    "--fail",
    "--connect-timeout",
    "20",
    ...(tls ? ["--insecure"] : []),
    url,
  ];
  const container = { name: "snapshot", image: from.jobs.snapshotImage, command, securityContext: confined(65532) };
  return job(name, from.namespace, from, { containers: [container] });
}

/**
 * Copies the newest full snapshot and restores the copy, for which etcd checks its size and hash. Then it lists the
 * operator's prefix: a copy onto itself names what it skips. That names no delta without a full snapshot before it, so
 * the trial also lists the folder, where its own snapshot is that one.
 */
export function copyJob({ name, trial }: StartJob, from: MigrateFrom, route: Route): KubeObject {
  const source = { ...route.source, secret: route.source.secret && sourceSecretName };
  const { target, scratch, folder, image } = route;
  const stores = { source, target };
  const volumes = Object.entries(stores).flatMap(([volume, store]) => {
    if (store.hostPath) return [{ name: volume, hostPath: { path: store.hostPath, type: "DirectoryOrCreate" } }];
    return store.secret ? [{ name: volume, secret: { secretName: store.secret } } as object] : [];
  });
  // A folder on a node belongs to root until druid hands it over.
  const securityContext = confined(source.hostPath || target.hostPath ? 0 : 65532);
  const container = (role: string, run: object): object => ({ name: role, image, securityContext, ...run });
  const listing = (store: Store): object => copier({ store, volume: "target" }, { store, volume: "target" }, -1);
  const destination = { store: trial ? scratch : target, volume: "target" };
  return job(name, gardenNamespace, from, {
    initContainers: [
      container("copy", copier({ store: source, volume: "source" }, destination, 1)),
      container("restore", restorer(destination)),
    ],
    containers: [container("list", listing(target)), ...(trial ? [container("folder", listing(folder))] : [])],
    volumes: [...volumes, { name: "tmp", emptyDir: {} }],
  });
}

interface End {
  readonly store: Store;
  readonly volume: string;
}

function copier(source: End, target: End, count: number): object {
  const args = [
    "copy",
    ...flagsOf(source.store, "source-"),
    ...flagsOf(target.store, ""),
    `--max-backups-to-copy=${count}`,
  ];
  return { args, ...accessTo(target, source) };
}

function restorer(end: End): object {
  const folders = ["--data-dir=/tmp/restored", "--restoration-temp-snapshots-dir=/tmp/restoring"];
  return { args: ["restore", ...flagsOf(end.store, ""), ...folders], ...accessTo(end) };
}

function accessTo(target: End, source?: End): object {
  const mounts = (source ? [source, target] : [target]).filter(({ store }) => store.hostPath ?? store.secret);
  const ofSource = source ? variablesOf(source, "SOURCE_") : [];
  const variables = [{ name: "HOME", value: home }, ...ofSource, ...variablesOf(target, "")];
  return {
    env: [...new Map(variables.map((variable) => [variable.name, variable])).values()],
    volumeMounts: [
      ...new Map(mounts.map((end) => [end.volume, { name: end.volume, mountPath: mountPath(end) }])).values(),
      { name: "tmp", mountPath: "/tmp" },
    ],
  };
}

function mountPath({ store, volume }: End): string {
  return store.hostPath ? `${home}/${store.container}` : `/var/credentials/${volume}`;
}

function flagsOf({ provider, container, prefix, endpoint }: Store, side: string): string[] {
  return [
    `--${side}storage-provider=${provider}`,
    `--${side}store-container=${container}`,
    // An empty source prefix would mean "the same as the target's".
    `--${side}store-prefix=${prefix || "."}`,
    ...(endpoint ? [`--${side}store-endpoint-override=${endpoint}`] : []),
  ];
}

const ecsKeys = {
  ECS_ENDPOINT: "endpoint",
  ECS_ACCESS_KEY_ID: "accessKeyID",
  ECS_SECRET_ACCESS_KEY: "secretAccessKey",
  ECS_DISABLE_SSL: "disableSsl",
  ECS_INSECURE_SKIP_VERIFY: "insecureSkipVerify",
};

function variablesOf(end: End, side: string): { readonly name: string }[] {
  const { provider, secret } = end.store;
  if (!secret) return [];
  const files = credentialFiles[provider];
  if (files) {
    const variable = {
      name: `${side}${files.variable}`,
      value: [mountPath(end), files.file].filter(Boolean).join("/"),
    };
    return [variable];
  }
  // ECS has one set of variables for both sides, so the target's win.
  return Object.entries(ecsKeys).map(([name, key]) => ({
    name,
    valueFrom: { secretKeyRef: { name: secret, key, optional: true } },
  }));
}
