import type { KeySource, MigrateFrom } from "../../../config/migration";
import type { LegacyServers, SecretKey } from "./server";

export interface AuthoritySource {
  readonly certificate: KeySource;
  readonly key: KeySource;
}

/** Where each key is read from, and what the legacy servers mount, to which it is compared. */
export interface KeySources {
  readonly authorities: Readonly<Record<"ca" | "ca-client" | "ca-front-proxy", AuthoritySource>>;
  readonly serviceAccountKey: KeySource;
  readonly workloadIdentityKey: KeySource | undefined;
  readonly encryption: Readonly<Record<"kube-apiserver" | "gardener-apiserver", KeySource | undefined>>;
  readonly mounted: Readonly<
    Record<
      | "serving"
      | "ca-client"
      | "ca-front-proxy"
      | "serviceAccountKey"
      | "workloadIdentityKey"
      | "kube-apiserver"
      | "gardener-apiserver",
      SecretKey | undefined
    >
  >;
}

/** The text behind a source, or undefined if there is none. */
export type Lookup = (source: KeySource | undefined) => string | undefined;

function authorityBeside(certificate: SecretKey): AuthoritySource {
  return { certificate, key: { ...certificate, key: certificate.key.replace(/(\.crt|\.pem)?$/, ".key") } };
}

export function keySources({ keys }: MigrateFrom, servers: LegacyServers): KeySources {
  const [kube, gardener] = [servers["kube-apiserver"], servers["gardener-apiserver"]];
  const mounted = {
    serving: kube?.fileOf("tls-cert-file"),
    "ca-client": kube?.fileOf("client-ca-file"),
    "ca-front-proxy": kube?.fileOf("requestheader-client-ca-file"),
    serviceAccountKey: kube?.fileOf("service-account-signing-key-file"),
    workloadIdentityKey: gardener?.fileOf("workload-identity-signing-key-file"),
    "kube-apiserver": kube?.fileOf("encryption-provider-config"),
    "gardener-apiserver": gardener?.fileOf("encryption-provider-config"),
  };
  const client = authorityBeside(mounted["ca-client"] ?? { secret: "garden-kube-apiserver-ca", key: "ca.crt" });
  const proxy = authorityBeside(mounted["ca-front-proxy"] ?? { secret: "garden-kube-aggregator-ca", key: "ca.crt" });
  return {
    // One CA commonly signed both sides; the serving certificate shows whether it did.
    authorities: {
      ca: keys.ca ?? keys.clientCa ?? client,
      "ca-client": keys.clientCa ?? client,
      "ca-front-proxy": keys.frontProxyCa ?? proxy,
    },
    serviceAccountKey: keys.serviceAccountKey ??
      mounted.serviceAccountKey ?? { secret: "garden-service-account-key", key: "service_account.key" },
    workloadIdentityKey: keys.workloadIdentityKey ?? mounted.workloadIdentityKey,
    encryption: {
      "kube-apiserver": keys.kubeApiServerEncryption ?? mounted["kube-apiserver"],
      "gardener-apiserver": keys.gardenerApiServerEncryption ?? mounted["gardener-apiserver"],
    },
    mounted,
  };
}

/** The names of the legacy Secrets behind them. */
export function secretNames(sources: KeySources): string[] {
  const all = [
    ...Object.values(sources.authorities).flatMap(({ certificate, key }) => [certificate, key]),
    sources.serviceAccountKey,
    sources.workloadIdentityKey,
    ...Object.values(sources.encryption),
    ...Object.values(sources.mounted),
  ];
  return [...new Set(all.flatMap((source) => (source && "secret" in source ? [source.secret] : [])))];
}

export function describeSource(source: KeySource): string {
  return "secret" in source ? `key ${source.key} of Secret ${source.secret}` : `secret config ${source.secretConfig}`;
}
