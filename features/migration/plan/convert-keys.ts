import { isDeepStrictEqual } from "node:util";
import { type ApiServerName, apiServerNames, type KeySource, type MigrateFrom } from "../../../config/migration";
import type { FindingCode } from "../../../findings/codes/catalogue";
import { error, type Finding, info, warning } from "../../../findings/finding";
import { checkProvider, checkResources } from "./check-encryption";
import { convertEncryption, type Encryption, encryptedByDefault, plainText } from "./encryption";
import { certificatesIn, convertAuthority, convertSigningKey, type KeyData, renewalTime } from "./key-formats";
import { describeSource, type KeySources, type Lookup } from "./key-sources";
import type { LegacyServers } from "./server";
import type { TargetGarden } from "./target-garden";

export interface KeyInput {
  readonly from: MigrateFrom;
  readonly target: TargetGarden;
  readonly servers: LegacyServers;
  readonly sources: KeySources;
  readonly lookup: Lookup;
  readonly now: Date;
}

export interface ConvertedKeys {
  /** By the name under which the operator's secrets manager looks for them. */
  readonly keys: Readonly<Record<string, KeyData>>;
  readonly findings: readonly Finding[];
}

type One = { readonly data?: KeyData | undefined; readonly findings: readonly Finding[] };

const settings = {
  ca: "ca",
  "ca-client": "clientCa",
  "ca-front-proxy": "frontProxyCa",
  "service-account-key": "serviceAccountKey",
  "gardener-apiserver-workload-identity-signing-key": "workloadIdentityKey",
  "kube-apiserver-etcd-encryption-key": "kubeApiServerEncryption",
  "gardener-apiserver-etcd-encryption-key": "gardenerApiServerEncryption",
} as const;

type Label = keyof typeof settings;

export const importLabels: readonly string[] = Object.keys(settings);

/** The legacy keys in the form that the operator adopts, each checked against what the legacy servers use. */
export function convertKeys(input: KeyInput): ConvertedKeys {
  const { sources, servers } = input;
  const identity = "gardener-apiserver-workload-identity-signing-key";
  const signsIdentities =
    sources.workloadIdentityKey ?? servers["gardener-apiserver"]?.flag("workload-identity-signing-key-file");
  const all: Record<string, One> = {
    ca: authority("ca", input),
    "ca-client": authority("ca-client", input),
    "ca-front-proxy": authority("ca-front-proxy", input),
    "service-account-key": signingKey("service-account-key", "serviceAccountKey", input),
    ...(signsIdentities && { [identity]: signingKey(identity, "workloadIdentityKey", input) }),
    ...Object.fromEntries(apiServerNames.map((name) => [`${name}-etcd-encryption-key`, encryptionKey(name, input)])),
  };
  return {
    keys: Object.fromEntries(Object.entries(all).flatMap(([label, { data }]) => (data ? [[label, data]] : []))),
    findings: Object.values(all).flatMap(({ findings }) => findings),
  };
}

function refused(code: FindingCode, label: Label, message: string, fix?: string): One {
  return {
    findings: [error(code, label, message, fix ?? `Name the right one under migrateFrom.keys.${settings[label]}.`)],
  };
}

function missing(label: Label, source: KeySource | undefined): One {
  const what = source
    ? `${describeSource(source)} is missing`
    : "the legacy server reads it from a file outside any Secret";
  return refused("key-missing", label, `${what}, and without it the operator would silently make a new one`);
}

function differs(label: Label): One {
  return refused("key-differs", label, "it is not the one that the legacy API server uses");
}

function authority(label: keyof KeySources["authorities"], { sources, lookup, now }: KeyInput): One {
  const source = sources.authorities[label];
  const [certificatePem, keyPem] = [lookup(source.certificate), lookup(source.key)];
  if (!certificatePem || !keyPem) return missing(label, certificatePem ? source.key : source.certificate);
  const converted = convertAuthority(certificatePem, keyPem);
  const [certificate] = certificatesIn(certificatePem);
  if ("fault" in converted || !certificate) {
    const fix = `Name the right one under migrateFrom.keys.${settings[label]}, or rotate to a single RSA CA first.`;
    return refused("key-unusable", label, `it ${"fault" in converted && converted.fault}`, fix);
  }
  const inUse = certificatesIn(lookup(sources.mounted[label === "ca" ? "serving" : label]) ?? "");
  const fits = inUse.some((other) =>
    label === "ca" ? other.verify(certificate.publicKey) : other.raw.equals(certificate.raw),
  );
  if (inUse.length > 0 && !fits) return differs(label);
  return { data: converted.value, findings: [renewal(label, renewalTime(certificate), now)] };
}

function renewal(label: Label, due: Date, now: Date): Finding {
  const days = (due.getTime() - now.getTime()) / 86_400_000;
  const date = due.toISOString().slice(0, 10);
  const effect = "with no rotation phase that would tell the gardenlets";
  if (days <= 0) {
    const message = `its renewal has been due since ${date}, so the operator would replace it at once, ${effect}`;
    return error("ca-expires", label, message, "Renew the CA on the legacy side first.");
  }
  const message = `the operator will renew it by itself on ${date}, ${effect}`;
  return (days < 180 ? warning : info)(
    "ca-expires",
    label,
    message,
    "Rotate the Garden's credentials before that day.",
  );
}

function signingKey(
  label: Label,
  name: "serviceAccountKey" | "workloadIdentityKey",
  { sources, lookup }: KeyInput,
): One {
  const pem = lookup(sources[name]);
  if (!pem) return missing(label, sources[name]);
  const converted = convertSigningKey(pem);
  if ("fault" in converted) return refused("key-unusable", label, `it ${converted.fault}`);
  const inUse = lookup(sources.mounted[name]);
  return inUse && !isDeepStrictEqual(convertSigningKey(inUse), converted)
    ? differs(label)
    : { data: converted.value, findings: [] };
}

function encryptionKey(server: ApiServerName, input: KeyInput): One {
  const { from, sources, lookup, servers } = input;
  const label = `${server}-etcd-encryption-key` as const;
  const source = sources.encryption[server];
  const text = lookup(source);
  const encrypts = servers[server]?.flag("encryption-provider-config") !== undefined;
  if (!text && (source || encrypts)) return missing(label, source);
  const keyInUse = from.keyInUse?.[server];
  const converted = text ? convertEncryption(text, keyInUse) : { value: plainText };
  if ("fault" in converted) {
    const fix =
      "On the legacy side, rewrite all encrypted objects with one key of aescbc, aesgcm or secretbox. Then drop the " +
      `others, or name it under migrateFrom.keyInUse.${server}; \`shootwright rehearse\` counts the rows under each key.`;
    return refused("encryption-unusable", label, `the configuration ${converted.fault}`, fix);
  }
  const inUse = lookup(sources.mounted[server]);
  if (inUse && !isDeepStrictEqual(convertEncryption(inUse, keyInUse), converted)) return differs(label);
  if (servers[server] && !encrypts && converted.value.key) return differs(label);
  return checkEncryption(server, converted.value, input);
}

function checkEncryption(server: ApiServerName, { key, resources, dropped }: Encryption, input: KeyInput): One {
  const { from, target, sources, lookup } = input;
  const label = `${server}-etcd-encryption-key` as const;
  const declared = from.unencrypted.includes(server);
  if (!key) {
    if (!declared) {
      const fix = `If it really stores plain text, add ${server} to migrateFrom.unencrypted.`;
      return refused("key-missing", label, `no encryption key of the legacy ${server} was found`, fix);
    }
    const message =
      "it will be new; from Gardener 1.136 on, the Garden's first reconcile encrypts the old rows with it";
    const fix = "With an older Gardener, rotate the ETCD encryption key once after the move, which rewrites them.";
    return { findings: [info("source-unencrypted", label, message, fix)] };
  }
  if (declared) {
    return refused(
      "source-encrypted",
      label,
      `the legacy ${server} encrypts its data`,
      "Remove it from migrateFrom.unencrypted.",
    );
  }
  // Where the mounted configuration cannot be compared, its resources still tell whose it is.
  const isOthers = (resource: string): boolean =>
    encryptedByDefault.includes(resource) && (resource === "secrets") !== (server === "kube-apiserver");
  if (!lookup(sources.mounted[server]) && resources.every(isOthers)) return differs(label);
  const unfit = checkProvider(label, key.provider, target);
  const findings = [...unfit, ...checkResources(server, resources, target)];
  if (dropped) {
    const message = `only the key ${key.name} is imported, so a row that is still under ${dropped.join(" or ")} cannot be read`;
    const fix = "Run `shootwright rehearse` on a new backup before the cut-over. It fails if there is such a row.";
    findings.push(warning("encryption-keys-dropped", label, message, fix));
  }
  // Without `encoding`, every Gardener release takes `secret` as the configuration's own text.
  const data = { key: key.name, secret: key.secret, ...(key.provider !== "aescbc" && { provider: key.provider }) };
  return { data: unfit.length > 0 ? undefined : data, findings };
}
