import { error, type Finding, warning } from "../../../findings/finding";
import { majorMinor, parseVersion } from "../../../gardener/version";
import { importLabel } from "../../garden/plan/operator-marks";
import { importLabels } from "./convert-keys";
import { importSecretName } from "./import-secrets";
import type { PreflightInput } from "./preflight-input";
import type { LegacyServers } from "./server";
import { legacyStore, targetStores } from "./stores";
import { trustedHosts } from "./target-garden";

/** Whether the Garden, as it is written, would restore the legacy data and adopt the legacy keys. */
export function checkTarget(input: PreflightInput, imported: readonly string[]): Finding[] {
  return [...checkVersions(input), ...checkTargetManifest(input), ...checkLeftovers(input.runtime, imported)];
}

type ManifestInput = Pick<PreflightInput, "from" | "legacy" | "target" | "content">;

/** Also while the legacy side is being stopped, since the manifest can be edited until the Garden exists. */
export function checkTargetManifest(input: ManifestInput): Finding[] {
  return [...checkIdentity(input), ...checkTokens(input), ...checkBackup(input)];
}

function legacyMinor(servers: LegacyServers): string | undefined {
  const legacy = servers["gardener-apiserver"]?.version;
  return legacy && majorMinor(legacy);
}

/** A new Garden has no status, so the operator's own check of versions sees nothing. */
export function checkMinor(legacy: string, gardenerVersion: string): Finding[] {
  const wanted = parseVersion(gardenerVersion);
  if (!wanted || majorMinor(wanted) === legacy) return [];
  const message = `the legacy control plane runs ${legacy}, but the operator would be ${wanted.text}`;
  return [error("minor-differs", "gardenerVersion", message, `Move at ${legacy}, and upgrade after the switch.`)];
}

function checkVersions({ legacy: { servers }, target }: PreflightInput): Finding[] {
  const minor = legacyMinor(servers);
  const findings = minor ? checkMinor(minor, target.gardenerVersion) : [];
  if (!minor && servers["gardener-apiserver"]) {
    const fix = "Make sure that gardenerVersion has the legacy control plane's minor.";
    findings.push(warning("minor-unknown", "gardener-apiserver", "its image has no version as its tag", fix));
  }
  const [old, next] = [servers["kube-apiserver"]?.version, parseVersion(target.kubernetesVersion)];
  if (old && next && (next.minor < old.minor || next.minor > old.minor + 1)) {
    const message = `Kubernetes ${next.text} cannot be trusted to read what ${old.text} has stored`;
    const fix = `Set it to ${majorMinor(old)} or the next minor.`;
    findings.push(error("kubernetes-skew", "spec.virtualCluster.kubernetes.version", message, fix));
  }
  return findings;
}

function checkIdentity({ legacy, content, target }: ManifestInput): Finding[] {
  const stored = content && "value" in content ? content.value.clusterIdentity : undefined;
  const identity = stored ?? legacy.servers["gardener-apiserver"]?.flag("cluster-identity");
  if (identity === undefined || identity === target.clusterIdentity) return [];
  const message = `it is "${target.clusterIdentity}", but the restored data says "${identity}", and it can never be changed`;
  return [
    error("cluster-identity", "spec.virtualCluster.gardener.clusterIdentity", message, `Set it to "${identity}".`),
  ];
}

function checkTokens({ legacy, target }: ManifestInput): Finding[] {
  const server = legacy.servers["kube-apiserver"];
  const issuers = server?.flags("service-account-issuer") ?? [];
  const listed = server?.flags("api-audiences").flatMap((value) => value.split(",")) ?? [];
  const lacking = (wanted: readonly string[], given: readonly string[]): string[] =>
    wanted.filter((each) => !given.includes(each));
  const lostIssuers = lacking(issuers, target.issuers);
  const lostAudiences = lacking(listed.length > 0 ? listed : issuers, target.audiences);
  const field = "spec.virtualCluster.kubernetes.kubeAPIServer";
  const findings: Finding[] = [];
  if (lostIssuers.length > 0) {
    const subject = `${field}.serviceAccountConfig.acceptedIssuers`;
    const unfit = lostIssuers.filter((issuer) => !issuer.startsWith("https://"));
    const fix =
      unfit.length > 0
        ? `The operator accepts only https URLs here, and not ${unfit.join(", ")}. Give the legacy kube-apiserver such an ` +
          "issuer as its first, and drop the other once its tokens have been renewed."
        : `Add ${lostIssuers.join(", ")}.`;
    findings.push(error("token-issuer", subject, "every old token would be refused", fix));
  }
  if (lostAudiences.length > 0) {
    const fix = `Set it to [${[...target.audiences, ...lostAudiences].join(", ")}].`;
    findings.push(error("token-audience", `${field}.apiAudiences`, "every old token would be refused", fix));
  }
  if (target.hosts.length > 0 && trustedHosts(target).length === 0) {
    const message = "they cover every host name, so none is served with a certificate of the old CA";
    findings.push(error("sni-covers-all", `${field}.sni.domainPatterns`, message, "Leave one host name out."));
  }
  return findings;
}

function checkBackup({ from, legacy, target, content }: ManifestInput): Finding[] {
  const findings: Finding[] = [];
  const source = legacyStore(legacy.servers.sidecar, from.jobs.backupSecret);
  if (legacy.objects.etcd && !(source?.secret ?? source?.hostPath)) {
    const message = source
      ? "the credentials of its bucket are in no Secret that could be found"
      : "it has no etcd-backup-restore sidecar with a storage provider and a container";
    const fix = source
      ? "Name one under migrateFrom.jobs.backupSecret."
      : "Turn its backups on: the data moves as a snapshot.";
    findings.push(error("legacy-backup", `ETCD ${legacy.names.etcd}`, message, fix));
  }
  const subject = "spec.virtualCluster.etcd.main.backup";
  const container = targetStores(target)?.target.container;
  if (container === undefined) {
    const message = target.backup?.bucketName
      ? `etcd-backup-restore has no provider "${target.backup.provider}"`
      : "without a bucketName there is nothing to restore from, and the Garden would start empty";
    return [
      ...findings,
      error("target-backup", subject, message, "Create a new bucket, and name it with its provider."),
    ];
  }
  const shootBuckets = content && "value" in content ? content.value.backupBuckets : [];
  if (container === source?.container || shootBuckets.includes(container)) {
    const other = container === source?.container ? "the legacy ETCD" : "shoots";
    const message = `bucket ${container} also holds the backups of ${other}, and deleting a Garden deletes its bucket`;
    findings.push(error("bucket-shared", `${subject}.bucketName`, message, "Give the Garden a bucket of its own."));
  }
  return findings;
}

/** What the operator would prefer, without a word, to the imported keys and to the snapshot. */
export function checkLeftovers(
  runtime: Omit<PreflightInput["runtime"], "localBuckets">,
  imported: readonly string[],
): Finding[] {
  const generated = runtime.operatorKeys
    .filter(({ metadata }) => imported.includes(metadata.labels?.name ?? ""))
    .map(({ metadata }) => {
      const message = `the operator already has a ${metadata.labels?.name}, and so would never look at the imported one`;
      return error("key-exists", `Secret ${metadata.name}`, message, "Delete it, if no Garden needs it any more.");
    });
  const rivals = runtime.labelledSecrets.flatMap(({ metadata }) => {
    const label = metadata.labels?.[importLabel] ?? "";
    if (!importLabels.includes(label) || metadata.name === importSecretName(label)) return [];
    const message = `it also offers itself as ${label}, and the operator takes only one`;
    return [error("import-rival", `Secret ${metadata.name}`, message, `Remove its label ${importLabel}.`)];
  });
  const claims = runtime.claims
    .filter(({ metadata }) => metadata.name.includes("virtual-garden-etcd-main-"))
    .map(({ metadata }) => {
      const message = "ETCD would start from this volume, and not restore the snapshot";
      return error(
        "volume-exists",
        `PersistentVolumeClaim ${metadata.name}`,
        message,
        "Delete it, if nothing needs it.",
      );
    });
  return [...generated, ...rivals, ...claims];
}
