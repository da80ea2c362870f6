import { error, type Finding, isError, warning } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { majorMinor, parseVersion } from "../../../gardener/version";
import { fieldsAt, gardenPaths } from "../../garden/plan/garden-facts";
import type { Access } from "../../garden/plan/kubeconfig";
import type { PlanContext } from "../../shared/section";
import { checkTargetManifest } from "../plan/check-target";
import { BackupContents } from "../plan/rehearsal/backup-contents";
import type { BackupSet } from "../plan/rehearsal/backup-set";
import { Census, type GardenEncryption } from "../plan/rehearsal/census";
import { foresee } from "../plan/rehearsal/foresight";
import { checkDiverted, gardenEncryption } from "../plan/rehearsal/garden-settings";
import type { RehearsalReport } from "../plan/rehearsal/report";
import { checkWebhooks } from "../plan/restored-webhooks";
import { trustedHosts } from "../plan/target-garden";
import type { Seen } from "../plan/verification";
import { builtIn } from "../read/garden-content";
import { type ServerSettings, startApiServer } from "./api-server";
import { findBackupSet } from "./backup-files";
import { legacyToken } from "./credentials";
import { readSetting, type Setting } from "./read-setting";
import { type Restored, withRestored } from "./restore";
import { Scratch, scratchFailure } from "./scratch";
import { findTools, type Tools } from "./tools";
import { type Verified, verifyScratch } from "./verify-scratch";

export interface RehearsalOptions extends Partial<Tools> {
  readonly backup: string;
  readonly searchPath: string | undefined;
  readonly progress: (message: string) => void;
}

interface Run extends Pick<RehearsalOptions, "progress"> {
  readonly setting: Setting;
  readonly set: BackupSet;
  readonly tools: Tools;
  readonly scratch: Scratch;
  readonly now: Date;
}

/** Restores a backup into scratch servers with the Garden's keys, and verifies it as the cut-over would. */
export async function rehearse(context: PlanContext, options: RehearsalOptions): Promise<RehearsalReport> {
  const [backup, found] = [findBackupSet(options.backup), findTools(options, options.searchPath)];
  const [set, tools] = [backup.value, found.value];
  if (!set || !tools) return { result: undefined, findings: [...backup.findings, ...found.findings] };
  const setting = await readSetting(context);
  const { progress } = options;
  progress(`Restoring ${set.full.name}`);
  const report = await Scratch.with((scratch) =>
    withRestored(scratch, tools, set, (restored) =>
      examine({ setting, set, tools, scratch, progress, now: context.now }, restored),
    ),
  ).catch((cause) => ({ result: undefined, findings: findingsOf(cause) }));
  const locate = (finding: Finding): Finding =>
    finding.subject.startsWith("spec.")
      ? { ...finding, location: setting.files.garden.document.locate(finding.subject.split(".")) }
      : finding;
  return { ...report, findings: [...backup.findings, ...setting.findings, ...report.findings].map(locate) };
}

function findingsOf(cause: unknown): readonly Finding[] {
  if (cause instanceof FindingsError) return cause.findings;
  if (cause instanceof Error && "syscall" in cause) return scratchFailure("rehearsal", cause.message).findings;
  throw cause;
}

async function examine(run: Run, restored: Restored): Promise<RehearsalReport> {
  const { setting, set } = run;
  const { files, target } = setting;
  const encryption = gardenEncryption(files.garden.object, target, setting.keys);
  run.progress("Decrypting its rows, and starting kube-apiserver");
  const serving = serve(run, restored, encryption);
  // With a row that it cannot read, kube-apiserver never gets ready, and nobody waits for it.
  serving.catch(() => {});
  const [census, contents] = [new Census(encryption), new BackupContents(builtIn)];
  for await (const rows of restored.etcd.rows(restored.revision)) {
    for (const found of rows.flatMap((row) => census.add(row) ?? [])) contents.add(found);
  }
  const findings = census.findings();
  const verified = findings.some(isError)
    ? undefined
    : await serving
        .then((access) => access && verifyServed(run, restored, access, contents))
        .catch((cause) => void findings.push(...findingsOf(cause)));
  const extensions = files.extensions.map(({ object }) => object);
  const ahead = foresee({
    foreseen: contents.foreseen,
    webhooks: verified?.webhooks,
    extensions,
    hosts: trustedHosts(target),
  });
  const takenAt = (set.deltas.at(-1) ?? set.full).time;
  return {
    result: {
      backup: {
        snapshot: set.full.name,
        deltas: set.deltas.length,
        revision: restored.revision,
        takenAt: takenAt.toISOString(),
        ageSeconds: Math.round((run.now.getTime() - takenAt.getTime()) / 1000),
      },
      restore: restored.figures,
      objects: Object.fromEntries(census.objects),
      keys: census.keys,
      plainRows: census.plainRows,
      cutOver: ahead.foresight,
      verification: verified?.verdict ?? null,
    },
    findings: [
      ...findings,
      ...checkDiverted(files.garden.object, census.objects, Object.keys(contents.inventory().resources)),
      ...checkGarden(setting, verified),
      ...ahead.findings,
    ],
  };
}

/** Undefined if a key is missing, which has its own finding. */
async function serve(
  { setting, tools, scratch }: Run,
  { socket }: Restored,
  encryption: GardenEncryption,
): Promise<Access | undefined> {
  const settings = serverSettings(setting, encryption);
  if (!settings || !setting.admin) return undefined;
  const server = await startApiServer(scratch, tools.kubeApiserver, socket, settings);
  return { ...setting.admin, server, host: settings.host };
}

function verifyServed(
  { setting, set, progress }: Run,
  { revision }: Restored,
  access: Access,
  contents: BackupContents,
): Promise<Verified> {
  progress("Verifying");
  return verifyScratch(access, oldToken(setting, contents.tokenAccount), {
    inventory: contents.inventory(),
    snapshot: { name: set.full.name, revision },
    mayBeMissing: setting.from.mayBeMissing,
  });
}

function serverSettings({ keys, target, files }: Setting, encryption: GardenEncryption): ServerSettings | undefined {
  const { "ca.crt": certificate, "ca.key": key } = keys.ca ?? {};
  const [clientAuthority, tokenPublicKey] = [
    keys["ca-client"]?.["ca.crt"],
    keys["service-account-key"]?.["id_rsa.pub"],
  ];
  if (!certificate || !key || !clientAuthority || !tokenPublicKey) return undefined;
  const [host] = trustedHosts(target);
  if (!host) {
    const message = "the Garden has no host name that is served with a certificate of the old CA";
    throw new FindingsError([error("missing-field", gardenPaths.domains.join("."), message, "Give it a domain.")]);
  }
  const { issuers, audiences } = target;
  const services = fieldsAt(files.garden.object, gardenPaths.virtualServices).map(({ text }) => text);
  const authority = { certificate, key };
  return {
    host,
    authority,
    clientAuthority,
    tokenPublicKey,
    issuers,
    audiences,
    services,
    encryption: encryption["kube-apiserver"],
  };
}

function oldToken({ keys, legacy }: Setting, account: string | undefined): Seen<string> {
  const server = legacy.servers["kube-apiserver"];
  const issuers = server?.flags("service-account-issuer") ?? [];
  const listed = server?.flags("api-audiences").flatMap((value) => value.split(",")) ?? [];
  const [issuer, key] = [issuers[0], keys["service-account-key"]?.id_rsa];
  if (!issuer || !key) return { fault: "no legacy kube-apiserver with --service-account-issuer was found" };
  if (!account) return { fault: "the backup has no ServiceAccount default/default, for which it is issued" };
  return { value: legacyToken({ key, issuer, audiences: listed.length > 0 ? listed : issuers }, account) };
}

/** Of the preflight's checks of the Garden, those that bear on the restored data and on its old clients. */
const bearing = ["cluster-identity", "token-issuer", "token-audience", "sni-covers-all"];

function checkGarden({ from, target, legacy }: Setting, verified: Verified | undefined): Finding[] {
  const content = { value: { clusterIdentity: verified?.clusterIdentity, readySeeds: [], backupBuckets: [] } };
  const findings = [
    ...checkTargetManifest({ from, target, legacy, content }).filter(({ code }) => bearing.includes(code)),
    ...checkWebhooks(verified?.webhooks ?? [], target.encryptedResources),
  ];
  const used = parseVersion(/\d+\.\d+/.exec(verified?.kubernetesVersion ?? "")?.[0] ?? "");
  const wanted = parseVersion(target.kubernetesVersion);
  if (!used || !wanted || majorMinor(used) === majorMinor(wanted)) return findings;
  const message = `it is ${majorMinor(used)}, and the Garden's will be ${majorMinor(wanted)}`;
  return [...findings, warning("tool-version", "kube-apiserver", message, "Give that one with --kube-apiserver.")];
}
