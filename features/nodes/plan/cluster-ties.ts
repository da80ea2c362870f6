import { load } from "js-yaml";
import { fromBase64 } from "../../../input/base64";
import { valueAt } from "../../../input/document";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { type Consent, consentTo } from "../../shared/plan/consent";
import { NODE_LOCAL_DNS } from "./content/cluster-dns";
import type { ShootFacts } from "./content/inputs";
import { type OscSpec, toWireSpec } from "./content/osc-spec";
import { AGENT_DIR, AGENT_TOKEN, DOWNLOADER_SERVER, KUBELET_CA, KUBELET_CONFIG, SUSE_CA_DIR } from "./content/paths";

/** The one path at which every layout has the CA bundle. */
const TRUST_ANCHOR = `${SUSE_CA_DIR}/ROOTcerts.pem`;
const AGENT_CONFIG = new RegExp(`^${AGENT_DIR}/config(-[^/]+)?\\.yaml$`);

/** A pool whose running nodes get the wanted config in the place of the live one. */
export interface Rewrite {
  readonly live: LiveConfig;
  readonly wanted: OscSpec;
}

/** What holds a running node to its cluster. Each is empty where the config does not tell. */
interface Ties {
  readonly server: string[];
  readonly trusted: string[];
  readonly kubeletCas: string[];
  readonly resolvers: string[];
}

/**
 * None of these is hashed, so no pool rolls for them. But a wrong one reaches every node at once, and a node that has
 * lost its API server cannot fetch the correction.
 */
export function cutOffConsent(shoot: string, rewrites: readonly Rewrite[], facts: ShootFacts): Consent[] {
  const breaks = rewrites.flatMap(({ live, wanted }) => {
    const after = { ...tiesOf(toWireSpec(wanted).files), trusted: certificatesIn(facts.clusterCa.bundle) };
    return breaksBetween(tiesOf(live.spec.files), after);
  });
  if (breaks.length === 0) return [];
  const distinct = (texts: string[]): string[] => [...new Set(texts)].sort();
  const reason = `its running nodes may be cut off: ${distinct(breaks.map(({ text }) => text)).join("; ")}`;
  return [consentTo("cut-off", shoot, reason, distinct(breaks.flatMap(({ text, after }) => [text, ...after])))];
}

/** Whether the agent of these files has no certificate of its own, and so depends on the roles for its token. */
export function usesSharedToken(files: unknown): boolean {
  return fileText(files, AGENT_CONFIG).includes(AGENT_TOKEN);
}

/** A config's files, cut down to what is read here. It is all public, so a snapshot may hold it. */
export function tieFiles(files: unknown): object[] {
  const { server, trusted, kubeletCas, resolvers } = tiesOf(files);
  const texts = {
    [DOWNLOADER_SERVER]: server.join(""),
    [`${AGENT_DIR}/config.yaml`]: usesSharedToken(files) ? AGENT_TOKEN : "",
    [TRUST_ANCHOR]: trusted.join("\n"),
    [KUBELET_CA]: kubeletCas.join("\n"),
    [KUBELET_CONFIG]: resolvers.length > 0 ? JSON.stringify({ clusterDNS: resolvers }) : "",
  };
  return Object.entries(texts)
    .filter(([, data]) => data !== "")
    .map(([path, data]) => ({ path, content: { inline: { encoding: "", data } } }));
}

/** A rotation keeps one certificate from each step to the next, and a second IP family keeps the first resolver. */
function breaksBetween(before: Ties, after: Ties): { text: string; after: string[] }[] {
  const texts: Record<keyof Ties, string> = {
    server: `the API server's address changes from ${before.server} to ${after.server}`,
    trusted: "the cluster's CA bundle has no certificate that they trust",
    kubeletCas: "the kubelet's CA bundle has no certificate that they trust",
    resolvers: `the cluster's DNS address changes from ${before.resolvers} to ${after.resolvers}`,
  };
  return (["server", "trusted", "kubeletCas", "resolvers"] as const)
    .filter((tie) => before[tie].length > 0 && after[tie].length > 0)
    .filter((tie) => !after[tie].some((value) => before[tie].includes(value)))
    .map((tie) => ({ text: texts[tie], after: after[tie] }));
}

function tiesOf(files: unknown): Ties {
  const textAt = (path: string | RegExp): string => fileText(files, path);
  const server = textsIn(textAt(AGENT_CONFIG), "apiServer", "server")[0] ?? textAt(DOWNLOADER_SERVER).trim();
  // The cache on the node asks the cluster's DNS in its turn.
  const onNode: string[] = Object.values(NODE_LOCAL_DNS);
  return {
    server: server ? [server] : [],
    trusted: certificatesIn(textAt(TRUST_ANCHOR)),
    kubeletCas: certificatesIn(textAt(KUBELET_CA)),
    resolvers: textsIn(textAt(KUBELET_CONFIG), "clusterDNS").filter((address) => !onNode.includes(address)),
  };
}

function fileText(files: unknown, wanted: string | RegExp): string {
  const matches = (path: unknown): boolean => (wanted instanceof RegExp ? wanted.test(`${path}`) : path === wanted);
  const file = Array.isArray(files) ? files.find((each) => matches(valueAt(each, ["path"]))) : undefined;
  const [encoding, data] = ["encoding", "data"].map((field) => valueAt(file, ["content", "inline", field]));
  if (typeof data !== "string") return "";
  return encoding === "b64" ? fromBase64(data) : encoding ? "" : data;
}

/** Each on one line, however it was wrapped. */
function certificatesIn(bundle: string): string[] {
  const blocks = bundle.matchAll(/(-----BEGIN CERTIFICATE-----)([^-]+)(-----END CERTIFICATE-----)/g);
  return [...blocks].map(([, begin, body = "", end]) => `${begin}${body.replace(/\s/g, "")}${end}`);
}

/** A file that someone has broken tells nothing, and the next write mends it. */
function textsIn(yaml: string, ...path: string[]): string[] {
  try {
    return [valueAt(load(yaml), path)].flat().filter((value) => typeof value === "string");
  } catch {
    return [];
  }
}
