import { formatDuration } from "../../../../../gardener/duration";
import { quantity, wholeValue } from "../../../../../gardener/quantity";
import { base64 } from "../../../../../input/base64";
import { yamlText } from "../formats";
import type { Node } from "../node";
import type { OscFile, OscSpec } from "../osc-spec";
import { AGENT_CA, AGENT_DIR, AGENT_TOKEN } from "../paths";
import { encodedFile } from "../piece";

function configPath({ layout, agentVersion }: Node): string {
  // The agent looks for its own version's file, so that an old and a new binary can each find theirs in an upgrade.
  return `${AGENT_DIR}/${layout.has("versionedAgentConfig") ? `config-${agentVersion}` : "config"}.yaml`;
}

export function agentConfigFlag(node: Node): string {
  return node.layout.has("versionedAgentConfig") ? `--config-dir=${AGENT_DIR}` : `--config=${configPath(node)}`;
}

/** The configuration, then the CA file of the versions that have one. */
export function agentConfigFiles(node: Node, purpose: OscSpec["purpose"]): OscFile[] {
  const { layout } = node;
  // User data is scarce, and the API server needs no CA but its own.
  const ca = purpose === "provision" ? node.facts.clusterCa.bundle : node.caBundle;
  const trust = layout.has("agentCaFile") ? { caFile: AGENT_CA } : { caBundle: base64(ca) };
  const keepsEndpoints = node.pool.controlPlane && layout.has("agentControlPlaneEndpoints");
  const bootstrap = {
    ...(purpose === "provision" && { kubeletDataVolumeSize: dataVolumeBytes(node) }),
    ...(keepsEndpoints && { controlPlaneNodesEndpoints: { enabled: true } }),
  };
  const config = {
    apiVersion: "nodeagent.config.gardener.cloud/v1alpha1",
    kind: "NodeAgentConfiguration",
    apiServer: { server: node.apiServerUrl, ...trust },
    controllers: {
      operatingSystemConfig: {
        secretName: node.key,
        kubernetesVersion: node.kubernetes.text,
        ...(layout.has("agentSyncJitter") && { syncJitterPeriod: syncJitter(node) }),
        ...(layout.has("agentPrefersIpv6") && { preferIPv6: node.shoot.spec.networking?.ipFamilies?.[0] === "IPv6" }),
      },
      token: tokenController(node, purpose),
    },
    ...(Object.keys(bootstrap).length > 0 && { bootstrap }),
    ...(layout.has("authorizerInAgentConfig") && { featureGates: { NodeAgentAuthorizer: layout.agentAuthorizer } }),
  };
  return [
    encodedFile(configPath(node), 0o600, yamlText(config)),
    ...(layout.has("agentCaFile") ? [encodedFile(AGENT_CA, 0o640, ca)] : []),
  ];
}

function tokenController({ layout, logHost, pool }: Node, purpose: OscSpec["purpose"]): object {
  const own = { secretName: "gardener-node-agent", path: AGENT_TOKEN };
  const shipper = { secretName: `gardener-${layout.logShipper}`, path: `/var/lib/${layout.logShipper}/auth-token` };
  const shippers = logHost && purpose === "reconcile" ? [shipper] : [];
  const ownFirst = !layout.has("authorizerInAgentConfig");
  const syncConfigs = layout.agentAuthorizer ? shippers : shippers.toSpliced(ownFirst ? 0 : 1, 0, own);
  const isHourly = pool.controlPlane && layout.has("agentHourlyControlPlaneTokens");
  return {
    ...(syncConfigs.length > 0 && { syncConfigs }),
    ...(layout.has("agentTokenSyncPeriod") && { syncPeriod: isHourly ? "1h0m0s" : "12h0m0s" }),
  };
}

function syncJitter({ shoot }: Node): string {
  const written = shoot.metadata.annotations?.["shoot.gardener.cloud/cloud-config-execution-max-delay-seconds"] ?? "";
  const seconds = /^\d+$/.test(written) && Number(written) <= 1800 ? BigInt(written) : 300n;
  return formatDuration(seconds * 10n ** 9n);
}

/** The agent finds the disk to format by its size. */
function dataVolumeBytes({ pool }: Node): number | undefined {
  const volume = pool.dataVolumes?.find(({ name }) => name === pool.kubeletDataVolumeName);
  return volume && Number(wholeValue(quantity(volume.size)));
}
