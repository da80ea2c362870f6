import type { NodeImage } from "../../../../gardener/node-images";
import type { NodeLayout } from "../../../../gardener/node-layout";
import { type Version, version } from "../../../../gardener/version";
import type { Kubelet } from "../../../../objects/kubelet";
import type { Pool } from "../../../../objects/pool";
import { effectiveKubelet, effectiveKubernetesVersion, type Shoot } from "../../../../objects/shoot";
import { nodeImageOf } from "./images";
import type { PoolConfigInput } from "./inputs";

/** A checked input, with the values that several pieces derive from it. */
export interface Node extends PoolConfigInput {
  readonly layout: NodeLayout;
  readonly kubernetes: Version;
  readonly kubelet: Kubelet;
  readonly runtime: "containerd" | "docker";
  readonly apiServerUrl: string;
  /** The CloudProfile's CAs, the cluster's and the pool's. */
  readonly caBundle: string;
  /** With its leading `v`. */
  readonly agentVersion: string;
  readonly sshAccess: boolean;
  /** Where logs go. Undefined if node logging is off. */
  readonly logHost: string | undefined;
  readonly image: (name: NodeImage) => string;
}

export function nodeOf(input: PoolConfigInput, layout: NodeLayout): Node {
  const { shoot, pool, facts, behaviour, settings = {} } = input;
  const kubernetes = version(effectiveKubernetesVersion(shoot, pool) ?? "");
  const agentVersion = `v${(settings.agentVersion ?? behaviour.version.text).replace(/^v/, "")}`;
  const tags = { nodeAgent: agentVersion.replace("+", "_"), hyperkube: `v${kubernetes.text}` };
  const local = pool.controlPlane && layout.has("controlPlaneOnLocalhost");
  return {
    ...input,
    layout,
    kubernetes,
    kubelet: effectiveKubelet(shoot, pool) ?? {},
    runtime: runtimeOf(pool, layout) === "docker" ? "docker" : "containerd",
    apiServerUrl: local ? "https://localhost:443" : facts.apiServerUrl.replace(/\/+$/, ""),
    caBundle: caBundleOf(input, layout),
    agentVersion,
    sshAccess: sshAccessOf(shoot, layout),
    logHost: logsAreShipped(input) ? logHostOf(input, layout) : undefined,
    image: (name) => nodeImageOf(name, { settings, gardenerMinor: layout.minor, tags }),
  };
}

export function runtimeOf(pool: Pool, layout: NodeLayout): string {
  return pool.cri?.name || (layout.has("docker") ? "docker" : "containerd");
}

export function sshAccessOf(shoot: Shoot, layout: NodeLayout): boolean {
  return !layout.has("sshAccessSwitch") || shoot.spec.provider.workersSettings?.sshAccess?.enabled !== false;
}

export function logsAreShipped({ shoot, settings }: PoolConfigInput): boolean {
  const purpose = shoot.spec.purpose ?? "evaluation";
  return settings?.logging?.shootPurposes.some((wanted) => wanted === purpose) ?? false;
}

const LOG_HOST_PREFIX = { promtail: "l", valitail: "v", "opentelemetry-collector": "otc" };

export function logHostOf({ facts, settings }: PoolConfigInput, layout: NodeLayout): string {
  const domain = settings?.logging?.ingressDomain ?? facts.seedIngressDomain ?? "";
  return `${LOG_HOST_PREFIX[layout.logShipper]}-${facts.namespace.replace(/^shoot--?/, "")}.${domain}`;
}

function caBundleOf({ cloudProfile, facts, pool }: PoolConfigInput, layout: NodeLayout): string {
  const bundles = [cloudProfile?.caBundle, facts.clusterCa.bundle, pool.caBundle].flatMap((bundle) => bundle || []);
  const once = bundles.filter(
    (bundle, index) => bundles.findIndex((other) => other.trim() === bundle.trim()) === index,
  );
  return (layout.has("caBundleLeadingNewline") && !cloudProfile?.caBundle ? "\n" : "") + once.join("\n");
}
