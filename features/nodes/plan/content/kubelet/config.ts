import {
  hardeningDefaults,
  KUBELET_DEFAULTS,
  serializesPullsByDefault,
} from "../../../../../gardener/kubelet-defaults";
import { atLeast } from "../../../../../gardener/version";
import type { Reserved } from "../../../../../objects/kubelet";
import type { Pool } from "../../../../../objects/pool";
import { clusterDns } from "../cluster-dns";
import type { Node } from "../node";
import { KUBELET_CA, KUBELET_DIR } from "../paths";
import { durationText, evictionSettings } from "./eviction";

export const VOLUME_PLUGIN_DIR = `${KUBELET_DIR}/volumeplugins`;
const CONTROL_PLANE_TAINT = "node-role.kubernetes.io/control-plane";

const FIXED = {
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  authentication: {
    anonymous: { enabled: false },
    webhook: { enabled: true, cacheTTL: "2m0s" },
    x509: { clientCAFile: KUBELET_CA },
  },
  authorization: { mode: "Webhook", webhook: { cacheAuthorizedTTL: "5m0s", cacheUnauthorizedTTL: "30s" } },
  rotateCertificates: true,
  enableServer: true,
  enableDebuggingHandlers: true,
  enableControllerAttachDetach: true,

  cgroupRoot: "/",
  cgroupsPerQOS: true,
  enforceNodeAllocatable: ["pods"],
  maxOpenFiles: 1_000_000,

  clusterDomain: "cluster.local",
  hairpinMode: "promiscuous-bridge",
  resolvConf: "/etc/resolv.conf",

  eventBurst: 50,
  eventRecordQPS: 50,
  kubeAPIBurst: 50,
  kubeAPIQPS: 50,

  cpuManagerReconcilePeriod: "10s",
  fileCheckFrequency: "20s",
  httpCheckFrequency: "20s",
  imageMinimumGCAge: "2m0s",
  runtimeRequestTimeout: "2m0s",
  syncFrequency: "1m0s",
  volumeStatsAggPeriod: "1m0s",
};

const CIPHER_SUITES = [
  "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
  "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
  "TLS_AES_128_GCM_SHA256",
  "TLS_AES_256_GCM_SHA384",
  "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
  "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
  "TLS_CHACHA20_POLY1305_SHA256",
  "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305",
  "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
];

/** The KubeletConfiguration. A field that is undefined is left to the kubelet's own default. */
export function kubeletConfig(node: Node): object {
  const { layout, kubelet } = node;
  return {
    ...FIXED,
    ...evictionSettings(node),
    ...resourceSettings(node),
    ...imageSettings(node),
    ...securitySettings(node),
    cgroupDriver: cgroupDriver(node),
    clusterDNS: clusterDns(node, layout),
    featureGates: Object.keys(kubelet.featureGates ?? {}).length > 0 ? kubelet.featureGates : undefined,
    ...(layout.has("criticalComponentsTaint") && { registerWithTaints: taints(node) }),
    ...(layout.has("nodeStatusUpdateFrequency") && { nodeStatusUpdateFrequency: "10s" }),
    ...(layout.has("staticPods") && node.pool.controlPlane && { staticPodPath: "/etc/kubernetes/manifests" }),
    ...(atLeast(node.kubernetes, "1.19") && { volumePluginDir: VOLUME_PLUGIN_DIR }),
  };
}

export function usesSystemdCgroups({ layout, kubernetes }: Node): boolean {
  return layout.has("systemdCgroupsAlways") || (layout.has("systemdCgroups") && atLeast(kubernetes, "1.31"));
}

export function protectsKernelDefaults({ layout, kubelet, kubernetes }: Node): boolean {
  return (
    layout.has("kubeletHardening") &&
    (kubelet.protectKernelDefaults ?? hardeningDefaults(kubernetes).protectKernelDefaults)
  );
}

function cgroupDriver(node: Node): string | undefined {
  if (node.layout.has("cgroupDriverFromCri") && node.kubelet.featureGates?.KubeletCgroupDriverFromCRI) return undefined;
  return usesSystemdCgroups(node) ? "systemd" : "cgroupfs";
}

function resourceSettings({ layout, kubelet }: Node): object {
  const { kubeReserved: { cpu = "80m", memory = "1Gi", ...otherReserved } = {}, systemReserved, memorySwap } = kubelet;
  return {
    cpuCFSQuota: kubelet.cpuCFSQuota ?? KUBELET_DEFAULTS.cpuCFSQuota,
    cpuManagerPolicy: kubelet.cpuManagerPolicy ?? "none",
    failSwapOn: kubelet.failSwapOn ?? KUBELET_DEFAULTS.failSwapOn,
    kubeReserved: reserved({
      cpu,
      memory,
      ...otherReserved,
      ...(layout.has("reservesPids") && { pid: otherReserved.pid ?? "20k" }),
    }),
    maxPods: kubelet.maxPods ?? KUBELET_DEFAULTS.maxPods,
    podPidsLimit: kubelet.podPidsLimit,
    ...(layout.has("systemReserved") && systemReserved && { systemReserved: reserved(systemReserved) }),
    ...(layout.has("memorySwap") && memorySwap?.swapBehavior && { memorySwap }),
    ...(layout.has("singleProcessOomKill") && { singleProcessOOMKill: kubelet.singleProcessOOMKill }),
    ...(layout.has("kubeletHardening") && {
      containerLogMaxFiles: kubelet.containerLogMaxFiles,
      containerLogMaxSize: kubelet.containerLogMaxSize ?? KUBELET_DEFAULTS.containerLogMaxSize,
    }),
  };
}

function reserved({ ephemeralStorage, ...rest }: Reserved): object {
  return { ...rest, "ephemeral-storage": ephemeralStorage };
}

function imageSettings({ layout, kubelet }: Node): object {
  const maxParallelImagePulls = layout.has("maxParallelImagePulls") ? kubelet.maxParallelImagePulls : undefined;
  return {
    imageGCHighThresholdPercent: kubelet.imageGCHighThresholdPercent ?? KUBELET_DEFAULTS.imageGCHighThresholdPercent,
    imageGCLowThresholdPercent: kubelet.imageGCLowThresholdPercent ?? KUBELET_DEFAULTS.imageGCLowThresholdPercent,
    maxParallelImagePulls,
    // Gardener's API fills this in for the Shoot's block only.
    serializeImagePulls: kubelet.serializeImagePulls ?? serializesPullsByDefault(maxParallelImagePulls),
    registryPullQPS: layout.has("registryLimits") ? kubelet.registryPullQPS : 5,
    registryBurst: layout.has("registryLimits") ? kubelet.registryBurst : 10,
    ...(layout.has("imageMaximumGcAge") && { imageMaximumGCAge: "0s" }),
    ...(layout.has("imagePullVerification") && {
      imagePullCredentialsVerificationPolicy: kubelet.imagePullCredentialsVerificationPolicy,
      preloadedImagesVerificationAllowlist: kubelet.preloadedImagesVerificationAllowlist,
    }),
  };
}

function securitySettings(node: Node): object {
  const { layout, kubelet, kubernetes } = node;
  const idleTimeout =
    kubelet.streamingConnectionIdleTimeout ?? hardeningDefaults(kubernetes).streamingConnectionIdleTimeout;
  return {
    ...(protectsKernelDefaults(node) && { protectKernelDefaults: true }),
    ...(layout.has("kubeletHardening") && { streamingConnectionIdleTimeout: durationText(idleTimeout) }),
    ...(layout.has("seccompDefault") && { seccompDefault: kubelet.seccompDefault }),
    ...(layout.has("serverTlsBootstrap") && { serverTLSBootstrap: true }),
    ...(layout.has("tlsCipherSuites") && { tlsCipherSuites: CIPHER_SUITES }),
  };
}

function taints({ layout, pool }: Node): Pool["taints"] {
  const own = (layout.has("poolTaints") && pool.taints) || [];
  const controlPlane =
    layout.has("controlPlaneTaint") && pool.controlPlane && !own.some(({ key }) => key === CONTROL_PLANE_TAINT);
  const added = [...(controlPlane ? [CONTROL_PLANE_TAINT] : []), "node.gardener.cloud/critical-components-not-ready"];
  return [
    ...own.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })),
    ...added.map((key) => ({ key, effect: "NoSchedule" })),
  ];
}
