import type { ApiServerName } from "../../../../config/migration";

/** Reads all values of a flag. Undefined if the Garden's field cannot hold them. */
type Read = (values: readonly string[]) => unknown;

export const listed = (values: readonly string[]): string[] =>
  values
    .flatMap((value) => value.split(","))
    .map((value) => value.trim())
    .filter(Boolean);

const text: Read = (values) => values.at(-1);
const number: Read = (values) => (/^\d*\.?\d+$/.test(values.at(-1) ?? "") ? Number(values.at(-1)) : undefined);

/** As Go reads it. A flag without a value is true. */
function truth(value = "true"): boolean | undefined {
  if (/^(1|t|true|--.*)$/i.test(value)) return true;
  return /^(0|f|false)$/i.test(value) ? false : undefined;
}

const switches: Read = (values) => {
  const entries = listed(values).map((each) => [each.split("=")[0], truth(each.split("=")[1])] as const);
  return entries.every(([, on]) => on !== undefined) ? Object.fromEntries(entries) : undefined;
};

const cacheSizes: Read = (values) => {
  const parts = listed(values).map((each) => /^([^.#]+)(?:\.([^#]+))?#(\d+)$/.exec(each));
  if (parts.includes(null)) return undefined;
  return parts.map((part) => ({
    ...(part?.[2] && { apiGroup: part[2] }),
    resource: part?.[1],
    size: Number(part?.[3]),
  }));
};

type Fields = Readonly<Record<string, readonly [field: string, read: Read]>>;

const common: Fields = {
  "feature-gates": ["featureGates", switches],
  "max-requests-inflight": ["requests.maxNonMutatingInflight", number],
  "max-mutating-requests-inflight": ["requests.maxMutatingInflight", number],
  "default-watch-cache-size": ["watchCacheSizes.default", number],
  "watch-cache-sizes": ["watchCacheSizes.resources", cacheSizes],
  v: ["logging.verbosity", number],
};

/** The flags that are one field each, under the server's part of the Garden. */
export const fieldsOfFlags: Readonly<Record<ApiServerName, Fields>> = {
  "kube-apiserver": {
    ...common,
    "runtime-config": ["runtimeConfig", switches],
    "event-ttl": ["eventTTL", text],
    "default-not-ready-toleration-seconds": ["defaultNotReadyTolerationSeconds", number],
    "default-unreachable-toleration-seconds": ["defaultUnreachableTolerationSeconds", number],
    "service-account-max-token-expiration": ["serviceAccountConfig.maxTokenExpiration", text],
    "service-account-extend-token-expiration": [
      "serviceAccountConfig.extendTokenExpiration",
      (values) => truth(values.at(-1)),
    ],
  },
  "gardener-apiserver": {
    ...common,
    "goaway-chance": ["goAwayChance", number],
    "shoot-admin-kubeconfig-max-expiration": ["shootAdminKubeconfigMaxExpiration", text],
  },
};

/** Addresses, certificates and the like: the operator makes its own, or the migration imports them. */
const wiring = new RegExp(
  `^(${[
    "etcd-(servers|cafile|certfile|keyfile)",
    "tls-(cert|private-key)-file|client-ca-file|requestheader-.*|proxy-client-.*|kubelet-.*",
    "service-account-(signing-)?key-file|workload-identity-signing-key-file",
    "((authentication|authorization)-)?kubeconfig|authorization-always-allow-paths",
    "secure-port|insecure-port|bind-address|advertise-address|external-hostname|endpoint-reconciler-type",
    "allow-privileged|enable-aggregator-routing|enable-bootstrap-token-auth|profiling|log-format",
    "shutdown-.*|livez-grace-period|audit-log-.*",
  ].join("|")})$`,
);

/** Whether the Garden does what this flag asked for without a field. */
export function isOperatorsOwn(server: ApiServerName, name: string, values: readonly string[]): boolean {
  const all = listed(values);
  if (name === "anonymous-auth") return truth(values.at(-1)) === false;
  if (name === "authorization-mode") return all.every((mode) => mode === "RBAC" || mode === "Node");
  if (name === "etcd-servers-overrides") return all.every((each) => each.split("#")[0]?.endsWith("/events"));
  if (name === "log-level") return values.at(-1) === "info";
  if (name === "etcd-prefix")
    return values.at(-1)?.replace(/\/$/, "") === (server === "kube-apiserver" ? "/registry" : "/registry-gardener");
  return wiring.test(name);
}

const hints: readonly (readonly [RegExp, string])[] = [
  [/^oidc-/, "write it as an AuthenticationConfiguration, and name its ConfigMap under structuredAuthentication"],
  [/^anonymous-auth$/, "allow it in an AuthenticationConfiguration, under structuredAuthentication"],
  [/^authentication-token-webhook-/, "put the kubeconfig in a Secret, and name it under authentication.webhook"],
  [/^audit-webhook-/, "put the kubeconfig in a Secret, and name it under auditWebhook"],
  [
    /^authorization-(mode|config|webhook-)/,
    "name other authorizers under structuredAuthorization; the operator adds Gardener's own",
  ],
  [/^admission-control-config-file$/, "give each plugin its config under admissionPlugins"],
  [/^tls-sni-cert-key$/, "put the certificate in a Secret, and name it under sni"],
  [/^token-auth-file$/, "the operator takes no static tokens, so their users need other credentials"],
  [/^etcd-(prefix|servers-overrides)$/, "the Garden reads only the default prefixes of one restored ETCD"],
];

export function hintFor(name: string): string {
  return hints.find(([pattern]) => pattern.test(name))?.[1] ?? "the Garden has no field for it";
}
