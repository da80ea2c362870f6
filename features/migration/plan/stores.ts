import type { Server } from "./server";
import type { TargetGarden } from "./target-garden";

/** A place for snapshots, in the words of etcd-backup-restore. */
export interface Store {
  readonly provider: string;
  readonly container: string;
  readonly prefix: string;
  /** The Secret with its credentials. */
  readonly secret: string | undefined;
  /** For provider Local: the folder of the node that holds the container. */
  readonly hostPath?: string | undefined;
  readonly endpoint?: string | undefined;
}

/** The variable that names each provider's credentials: a folder with a Secret's keys as files, or one of them. */
export const credentialFiles: Readonly<Record<string, { readonly variable: string; readonly file?: string }>> = {
  S3: { variable: "AWS_APPLICATION_CREDENTIALS" },
  ABS: { variable: "AZURE_APPLICATION_CREDENTIALS" },
  GCS: { variable: "GOOGLE_APPLICATION_CREDENTIALS", file: "serviceaccount.json" },
  Swift: { variable: "OPENSTACK_APPLICATION_CREDENTIALS" },
  OSS: { variable: "ALICLOUD_APPLICATION_CREDENTIALS" },
  OCS: { variable: "OPENSHIFT_APPLICATION_CREDENTIALS" },
};

const providers = [...Object.keys(credentialFiles), "ECS", "Local"];

/** As etcd-druid maps a Garden's provider. */
const aliases = new Map([
  ["aws", "S3"],
  ["stackit", "S3"],
  ["azure", "ABS"],
  ["gcp", "GCS"],
  ["openstack", "Swift"],
  ["alicloud", "OSS"],
  ["dell", "ECS"],
  ["openshift", "OCS"],
  ...providers.flatMap((name) => [[name, name] as const, [name.toLowerCase(), name] as const]),
]);

const defaultLocalBuckets = "/etc/gardener/local-backupbuckets";

/** Where legacy ETCD's sidecar puts its snapshots. Undefined if it keeps none. */
export function legacyStore(sidecar: Server | undefined, backupSecret: string | undefined): Store | undefined {
  const provider = aliases.get(sidecar?.flag("storage-provider") ?? "");
  const container = sidecar?.flag("store-container") ?? sidecar?.variable("STORAGE_CONTAINER");
  if (!sidecar || !provider || !container) return undefined;
  const store = { provider, container, prefix: sidecar.flag("store-prefix") ?? "" };
  if (provider === "Local") {
    return { ...store, secret: undefined, hostPath: sidecar.volumeEndingIn(container)?.hostPath?.path };
  }
  const path = sidecar.variable(credentialFiles[provider]?.variable ?? "");
  const mounted = path ? sidecar.volumeAt(path)?.volume.secret?.secretName : undefined;
  const referred = sidecar.container.env.find(
    ({ name, valueFrom }) => valueFrom?.secretKeyRef && /^(AWS|ECS|OS|ALICLOUD|STORAGE)_(?!CONTAINER)/.test(name),
  );
  const secret = backupSecret ?? mounted ?? referred?.valueFrom?.secretKeyRef?.name;
  return { ...store, secret, endpoint: sidecar.flag("store-endpoint-override") };
}

/** The store that the operator's ETCD restores from, one beside it for the trial, and the folder of both. */
export function targetStores(
  { backup }: TargetGarden,
  localBuckets = defaultLocalBuckets,
): Readonly<Record<"target" | "scratch" | "folder", Store>> | undefined {
  const provider = aliases.get(backup?.provider ?? "");
  if (!backup?.bucketName || !provider) return undefined;
  const [container = "", ...folders] = backup.bucketName.split("/");
  const store = (...tail: string[]): Store => ({
    provider,
    container,
    prefix: [...folders.filter(Boolean), ...tail].join("/"),
    ...(provider === "Local"
      ? { secret: undefined, hostPath: `${localBuckets}/${container}` }
      : { secret: backup.secret }),
  });
  return { target: store("virtual-garden-etcd-main/etcd-main"), scratch: store("shootwright-trial"), folder: store() };
}
