import type { ApiServerName } from "../../../../config/migration";
import { isMapping, valueAt } from "../../../../input/document";
import { parseDocuments } from "../../../../input/parse-documents";
import type { KubeObject } from "../../../../objects/kube-object";
import { convertEncryption, encryptedByDefault, plainText } from "../encryption";
import type { Server } from "../server";
import { fieldsOfFlags, hintFor, isOperatorsOwn, listed } from "./flag-rules";
import type { Sketch } from "./sketch";

/** One legacy workload, with the texts of the files that its flags name. */
export interface LegacyProgram {
  readonly name: string;
  readonly server: Server;
  /** By flag. `isSecret` if the file comes from a Secret. */
  readonly files: Readonly<Record<string, { readonly text: string; readonly isSecret: boolean } | undefined>>;
}

/** A flag or a setting that the draft does not have. Its value is never told, since it may be a secret. */
export interface Dropped {
  readonly workload: string;
  readonly what: string;
  readonly why: string;
}

/** The draft as it grows. */
export interface Carried {
  readonly garden: Sketch;
  readonly companions: KubeObject[];
  readonly dropped: Dropped[];
  readonly unencrypted: ApiServerName[];
}

const virtual = "spec.virtualCluster";
const serverPaths = {
  "kube-apiserver": `${virtual}.kubernetes.kubeAPIServer`,
  "gardener-apiserver": `${virtual}.gardener.gardenerAPIServer`,
};

/** Carries a flag over, or else says why it could not. */
type Carry = (values: readonly string[], flag: string) => string | undefined;

export function carryApiServer(kind: ApiServerName, program: LegacyProgram, carried: Carried): void {
  const { server, name: workload } = program;
  const own = specialFlags(kind, program, carried);
  if (!server.flag("encryption-provider-config")) carried.unencrypted.push(kind);
  for (const flag of server.flagNames) {
    const values = server.flags(flag);
    if (isOperatorsOwn(kind, flag, values)) continue;
    const [field, read] = Object.hasOwn(fieldsOfFlags[kind], flag) ? (fieldsOfFlags[kind][flag] ?? []) : [];
    const value = read?.(values);
    if (value !== undefined) carried.garden.set(`${serverPaths[kind]}.${field}`, value);
    const special = own.get(flag);
    const fault = read ? `its value does not fit ${field}` : hintFor(flag);
    const why = special ? special(values, flag) : value === undefined && fault;
    if (why) carried.dropped.push({ workload, what: `--${flag}`, why });
  }
}

function specialFlags(kind: ApiServerName, { server, files }: LegacyProgram, carried: Carried): Map<string, Carry> {
  const { garden } = carried;
  const set = (field: string, value: unknown): undefined => void garden.set(`${serverPaths[kind]}.${field}`, value);
  const plugins: Carry = () =>
    set("admissionPlugins", [
      ...listed(server.flags("enable-admission-plugins")).map((name) => ({ name })),
      ...listed(server.flags("disable-admission-plugins")).map((name) => ({ name, disabled: true })),
    ]);
  const asConfigMap =
    (suffix: string, key: string, field: string): Carry =>
    (_values, flag) => {
      const file = files[flag];
      if (!file || file.isSecret)
        return `its file is in no ConfigMap, so put it in one under the key ${key}, and set ${field}`;
      // The legacy ConfigMap goes with its Helm release.
      const metadata = { name: `garden-${kind}-${suffix}`, namespace: "garden" };
      carried.companions.push({ apiVersion: "v1", kind: "ConfigMap", metadata, data: { [key]: file.text } });
      return set(field, metadata.name);
    };
  const encryption: Carry = (_values, flag) => {
    const text = files[flag]?.text;
    const converted = text ? convertEncryption(text) : { fault: "is in no Secret that could be read" };
    const { key, resources } = "value" in converted ? converted.value : plainText;
    if ("fault" in converted)
      return `the configuration ${converted.fault}; see keys and keyInUse under migrateFrom, and encryptionConfig`;
    if (!key) carried.unencrypted.push(kind);
    if (key && key.provider !== "aescbc") set("encryptionConfig.provider.type", key.provider);
    const extra = resources.filter((resource) => !encryptedByDefault.includes(resource));
    const named = extra.filter((resource) => !resource.startsWith("*"));
    if (named.length > 0) set("encryptionConfig.resources", named);
    return named.length < extra.length
      ? "the Garden takes no wildcard, so list each resource under encryptionConfig"
      : undefined;
  };
  const tokens: Carry = (_values, flag) => {
    const issuers = server.flags("service-account-issuer");
    const audiences = listed(server.flags("api-audiences"));
    // Without the flag, the issuers are the audiences. The Garden's default is `kubernetes`, and the field replaces it.
    set("apiAudiences", [...new Set([...(audiences.length > 0 ? audiences : issuers), "kubernetes"])]);
    const [issuer, ...accepted] = new Set(issuers.filter((each) => each.startsWith("https://")));
    if (issuer) set("serviceAccountConfig.issuer", issuer);
    if (accepted.length > 0) set("serviceAccountConfig.acceptedIssuers", accepted);
    const isLost = flag === "service-account-issuer" && issuers.some((each) => !each.startsWith("https://"));
    return isLost ? "the operator takes only https URLs as issuers" : undefined;
  };
  const shared: Record<string, Carry> = {
    "enable-admission-plugins": plugins,
    "disable-admission-plugins": plugins,
    "audit-policy-file": asConfigMap("audit-policy", "policy", "auditConfig.auditPolicy.configMapRef.name"),
    "encryption-provider-config": encryption,
  };
  // The skeleton has the identity and the range of services.
  const elsewhere: Carry = () => undefined;
  const own: Record<string, Carry> =
    kind === "gardener-apiserver"
      ? { "cluster-identity": elsewhere }
      : {
          "service-cluster-ip-range": elsewhere,
          "service-account-issuer": tokens,
          "api-audiences": tokens,
          "authentication-config": asConfigMap(
            "authentication",
            "config.yaml",
            "structuredAuthentication.configMapName",
          ),
        };
  return new Map(Object.entries({ ...shared, ...own }));
}

/** By the Garden's part: the settings of the component's configuration file that have a field there. */
const componentFields = {
  gardenerControllerManager: {
    logLevel: "logLevel",
    featureGates: "featureGates",
    "controllers.project.quotas": "defaultProjectQuotas",
  },
  gardenerScheduler: { logLevel: "logLevel", featureGates: "featureGates" },
  gardenerAdmissionController: {
    logLevel: "logLevel",
    "server.resourceAdmissionConfiguration": "resourceAdmissionConfiguration",
  },
};

export type Component = keyof typeof componentFields;

const configWiring =
  /^(apiVersion|kind|logFormat|leaderElection|debugging|(gardenC|c)lientConnection|server\.(webhooks|healthProbes|metrics))$/;

export function carryComponent(
  component: Component,
  { name: workload, server, files }: LegacyProgram,
  carried: Carried,
): void {
  const drop = (what: string, why = "the Garden has no field for it"): void =>
    void carried.dropped.push({ workload, what, why });
  for (const flag of server.flagNames.filter((name) => name !== "config")) drop(`--${flag}`);
  if (!server.flag("config")) return;
  const config = parseDocuments(files.config?.text ?? "", "").value?.[0]?.value;
  if (!isMapping(config)) {
    drop("--config", "its file could not be read from a ConfigMap or a Secret");
    return;
  }
  const fields = new Map<string, string>(Object.entries(componentFields[component]));
  const left = (path: readonly string[]): string[] => {
    const [name, value] = [path.join("."), valueAt(config, path)];
    const field = fields.get(name);
    if (value === null || configWiring.test(name)) return [];
    if (field) carried.garden.set(`${virtual}.gardener.${component}.${field}`, value);
    if (field) return [];
    const goesOn = path.length < 2 || [...fields.keys()].some((each) => each.startsWith(`${name}.`));
    return goesOn && isMapping(value) ? Object.keys(value).flatMap((key) => left([...path, key])) : [name];
  };
  const settings = left([]);
  if (settings.length > 0) drop("--config", `the Garden has no field for ${settings.join(", ")}`);
}
