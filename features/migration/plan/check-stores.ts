import { error, type Finding } from "../../../findings/finding";
import { sha256 } from "../../../gardener/hash";
import type { PreflightInput } from "./preflight-input";
import { Server } from "./server";
import { legacyStore, type Store, targetStores } from "./stores";

const backupField = "spec.virtualCluster.etcd.main.backup";

/** For each provider of etcd-backup-restore, the sets of keys of which a Secret must hold one. */
const credentialForms: Readonly<Record<string, readonly (readonly string[])[]>> = {
  S3: [
    ["region", "accessKeyID", "secretAccessKey"],
    ["region", "roleARN", "token"],
  ],
  ABS: [["storageAccount", "storageKey"]],
  GCS: [["serviceaccount.json"]],
  Swift: [
    ["authURL", "domainName", "tenantName", "username", "password"],
    ["authURL", "domainName", "tenantName", "applicationCredentialID", "applicationCredentialSecret"],
  ],
  OSS: [["storageEndpoint", "accessKeyID", "accessKeySecret"]],
  OCS: [["endpoint", "region", "accessKeyID", "secretAccessKey"]],
  ECS: [["endpoint", "accessKeyID", "secretAccessKey"]],
};

/** What would keep etcd-backup-restore from reading or writing one of the two buckets, or send it to the wrong data. */
export function checkStores(input: PreflightInput): Finding[] {
  const source = legacyStore(input.legacy.servers.sidecar, input.from.jobs.backupSecret);
  const target = targetStores(input.target)?.target;
  return [...(source ? checkSource(source, input) : []), ...(target ? checkDestination(target, input) : [])];
}

function checkSource(source: Store, { legacy, credentials }: PreflightInput): Finding[] {
  const subject = `ETCD ${legacy.names.etcd}`;
  const findings = checkCredentials(source, credentials.source, subject);
  if (hidesSnapshots(source)) {
    findings.push(error("legacy-backup", subject, hiddenBy(source), "Give its backups another prefix."));
  }
  for (const other of legacy.statefulSets) {
    const sibling = legacyStore(Server.of(other, "storage-provider", "backup-restore"), undefined);
    if (other.metadata.name === legacy.names.etcd || !sibling || !listsToo(source, sibling)) continue;
    const message = `a listing of its prefix "${source.prefix}" also finds the snapshots of ${other.metadata.name} in "${sibling.prefix}", and the copy takes the newest`;
    const fix = `Turn the backups of ${other.metadata.name} off or send them elsewhere, and move its snapshots away.`;
    findings.push(error("backup-prefix-shared", subject, message, fix));
  }
  return findings;
}

/** A cloud's store is listed by its prefix without a closing slash. */
function listsToo({ provider, container, prefix }: Store, other: Store): boolean {
  const start = provider === "Local" && prefix ? `${prefix}/` : prefix.replace(/\/$/, "");
  return other.provider === provider && other.container === container && `${other.prefix}/`.startsWith(start);
}

function checkDestination(store: Store, { target, credentials }: PreflightInput): Finding[] {
  const findings = checkCredentials(store, credentials.target, `${backupField}.secretRef`);
  const bucketName = target.backup?.bucketName ?? "";
  if (!isPlainPath(bucketName)) {
    const message = `"${bucketName}" is not the name of a bucket or of a folder in one, so ETCD may look elsewhere than the copy goes`;
    const fix = "Write BUCKET or BUCKET/FOLDER, with no scheme, no further slash and no folder named `..`.";
    findings.push(error("target-backup", `${backupField}.bucketName`, message, fix));
  } else if (hidesSnapshots(store)) {
    const fix = "Choose a name in which no folder ends in v1.";
    findings.push(error("target-backup", `${backupField}.bucketName`, hiddenBy(store), fix));
  }
  const account = credentials.target?.storageAccount;
  if (target.backup?.provider === "azure" && account && account !== azureAccountOf(store)) {
    const message = `Secret ${store.secret} names another storage account than the one that the Azure extension gives ETCD, so the Garden would start empty`;
    findings.push(error("backup-credentials", `${backupField}.secretRef`, message, azureAdvice(store)));
  }
  return findings;
}

/** The operator drops a slash after a folder. One right after the bucket begins its prefix, and a cloud keeps that. */
function isPlainPath(bucketName: string): boolean {
  return /^[^/]+((\/[^/]+)+\/?)?$/.test(bucketName) && !bucketName.split("/").includes("..");
}

function hidesSnapshots({ provider, container, prefix }: Store): boolean {
  return `${provider === "Local" ? container : ""}/${prefix}/`.includes("v1/");
}

function hiddenBy({ container, prefix }: Store): string {
  return `etcd-backup-restore takes the "v1/" in ${container}/${prefix}/ for its old layout, and ignores every snapshot there`;
}

/** A Secret that was not found is reported by the check of the Garden's Secrets, or by the trial. */
function checkCredentials(store: Store, data: PreflightInput["credentials"]["source"], subject: string): Finding[] {
  const [lacking] = (credentialForms[store.provider] ?? [])
    .map((keys) => keys.filter((key) => data?.[key] === undefined))
    .toSorted((a, b) => a.length - b.length);
  if (!data || !lacking?.length) return [];
  const message = `Secret ${store.secret} lacks ${lacking.join(" and ")}, without which etcd-backup-restore cannot open ${store.provider}`;
  const fix =
    store.provider === "ABS" && subject.startsWith(backupField)
      ? azureAdvice(store)
      : "Add what is missing. The copy runs before the Garden exists, so no extension fills it in.";
  return [error("backup-credentials", subject, message, fix)];
}

/** As provider-azure's `GenerateStorageAccountName`. */
function azureAccountOf({ container }: Store): string {
  return `bkp${sha256(container).slice(0, 15)}`;
}

function azureAdvice(store: Store): string {
  return (
    `Create the storage account ${azureAccountOf(store)} in a resource group ${store.container}, with a container of ` +
    "that name too. Add its storageAccount and storageKey to the Secret, beside the service principal."
  );
}
