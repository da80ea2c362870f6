// Matches what the last patch release of each minor puts into its OperatingSystemConfigs (package
// operatingsystemconfig, v1.47 to v1.155). A few of these changes were backported, so an early patch may lack one.
// v1.151 and v1.152 were not compared, so a row that starts at 153 may have started in one of them.
import { type Behaviour, type FeatureGates, FIRST_MINOR as FIRST, LAST_MINOR as LAST } from "./version-table";

/** The first and last minor of Gardener 1.x that has each feature. */
const TABLE = {
  /** The label that makes provider webhooks act on an OperatingSystemConfig. */
  webhookLabel: [98, LAST],
  /** An OperatingSystemConfig has a label for each of its pool's further container runtimes. */
  runtimeLabels: [153, LAST],
  reloadConfigFilePath: [FIRST, 96],
  unitFilePaths: [85, LAST],
  downloaderAccessSecret: [FIRST, 91],
  accessSecretClass: [74, LAST],

  /** docker has its own monitor and log rotation. */
  dockerUnits: [FIRST, 84],
  /** A pool without `cri` runs docker. */
  docker: [FIRST, 87],
  runtimeMonitor: [FIRST, 121],
  containerdInitializer: [FIRST, 116],
  /** The agent configures containerd from `criConfig`, and the initializer does nothing. */
  containerdInCriConfig: [100, LAST],
  containerdImports: [51, LAST],
  containerdHostsDirGate: [77, 86],
  containerdHostsDirByDefault: [86, LAST],
  dailyLogRotation: [148, LAST],

  /** A data volume is mounted on /var/lib/kubelet, and no longer on /var/lib. */
  kubeletDirectoryMount: [90, LAST],
  /** The CA bundle starts with an empty line if the CloudProfile has none. */
  caBundleLeadingNewline: [FIRST, 119],
  localCaDirectory: [60, LAST],
  caScriptUnderVarLib: [68, LAST],
  caUpdateRestartsDocker: [FIRST, 84],
  /** A changed CA bundle reaches nodes that have joined, and restarts their kubelet and containerd. */
  caUpdateOnRunningNodes: [110, LAST],
  /** A new node reads the registry's CA from a ConfigMap of the shoot. */
  registryCaConfigMap: [149, LAST],

  ipv4Forwarding: [61, LAST],
  kubeletSysctls: [62, LAST],
  poolSysctls: [70, LAST],
  ipv6Forwarding: [85, LAST],
  conntrackLeftToKubeProxy: [100, LAST],

  sshAccessSwitch: [63, LAST],
  sshInProvision: [88, LAST],
  sshKeysPathUnit: [109, LAST],
  /** The user is restored at each boot, with the ids of a home that outlived an in-place update of the OS. */
  sshUserOutlivesWipe: [154, LAST],

  /** `registryPullQPS` and `registryBurst` can be set. */
  registryLimits: [55, LAST],
  runtimeCgroups: [55, LAST],
  serverTlsBootstrap: [58, LAST],
  seccompDefault: [58, LAST],
  /** `containerLogMax*`, `protectKernelDefaults` and `streamingConnectionIdleTimeout`. */
  kubeletHardening: [59, LAST],
  nodeStatusUpdateFrequency: [FIRST, 62],
  nodeLabels: [64, LAST],
  criticalComponentsTaint: [65, LAST],
  memorySwap: [71, LAST],
  cgroupDriverFromCri: [80, 105],
  nodeIpFlag: [87, LAST],
  secretNameLabel: [96, LAST],
  poolTaints: [97, LAST],
  dualStackDns: [99, LAST],
  http2Timeouts: [102, LAST],
  ipv6NodeLocalDns: [104, LAST],
  /** systemd manages cgroups from Kubernetes 1.31. */
  systemdCgroups: [106, LAST],
  systemdCgroupsAlways: [141, LAST],
  privateKubeletConfig: [106, LAST],
  staticPods: [116, LAST],
  controlPlaneTaint: [118, LAST],
  tlsCipherSuites: [120, LAST],
  imageMaximumGcAge: [120, LAST],
  maxParallelImagePulls: [120, LAST],
  dnsFollowsMigration: [134, LAST],
  regionLabel: [135, LAST],
  systemReserved: [FIRST, 140],
  singleProcessOomKill: [143, LAST],
  controlPlaneOnLocalhost: [144, 154],
  imagePullVerification: [149, LAST],
  reservesPids: [153, LAST],

  /** The agent runs beside the kubelet's monitor. Later it checks the kubelet itself. */
  agentKeepsKubeletMonitor: [85, 86],
  /** The reconcile config holds the init unit too, which moves a downloader's node to the agent. */
  initInReconcile: [85, 91],
  agentSyncJitter: [85, 93],
  agentTokenSyncPeriod: [86, LAST],
  authorizerGate: [109, 122],
  authorizerByDefault: [116, LAST],
  /** The agent's own configuration repeats the state of gate `NodeAgentAuthorizer`. */
  authorizerInAgentConfig: [109, 123],
  /** The shoot holds roles for the agent, which the resource manager's authorizer later replaces. */
  agentRoles: [85, 123],
  agentDeletesPods: [118, 123],
  inPlacePendingRollouts: [118, LAST],
  versionedAgentConfig: [125, LAST],
  agentCaFile: [147, LAST],
  agentPrefersIpv6: [154, LAST],
  /** On a control plane pool, the agent keeps a file of the control plane nodes' addresses. */
  agentControlPlaneEndpoints: [153, LAST],
  agentHourlyControlPlaneTokens: [154, LAST],

  journalLinkScript: [FIRST, 59],
  valitail: [71, LAST],
  collectorGate: [131, LAST],
  collectorByDefault: [136, LAST],
  collectorHighMetricsPort: [135, LAST],
  collectorHealthCheck: [145, LAST],
} as const satisfies Record<string, readonly [first: number, last: number]>;

export type LayoutFeature = keyof typeof TABLE;
export type LogShipper = "promtail" | "valitail" | "opentelemetry-collector";

/** What one Gardener version puts on nodes under one set of gardenlet feature gates. */
export interface NodeLayout {
  readonly minor: number;
  readonly has: (feature: LayoutFeature) => boolean;
  /** Nodes run gardener-node-agent, and not the cloud-config downloader. */
  readonly nodeAgent: boolean;
  /** The agent asks for a client certificate in its Machine's name, and no longer shares a token with other nodes. */
  readonly agentAuthorizer: boolean;
  /** containerd reads its registry hosts from /etc/containerd/certs.d. */
  readonly containerdHostsDir: boolean;
  readonly logShipper: LogShipper;
}

/** A gate that the version lacks, or has locked, has no effect. */
export function nodeLayoutOf({ version: { minor }, nodeAgent }: Behaviour, gates: FeatureGates = {}): NodeLayout {
  const has = (feature: LayoutFeature): boolean => minor >= TABLE[feature][0] && minor <= TABLE[feature][1];
  const gate = (name: string, open: LayoutFeature, byDefault: LayoutFeature): boolean =>
    (has(open) ? gates[name] : undefined) ?? has(byDefault);
  const tailer = has("valitail") ? "valitail" : "promtail";
  const collector = gate("OpenTelemetryCollector", "collectorGate", "collectorByDefault");
  return {
    minor,
    has,
    nodeAgent,
    agentAuthorizer: gate("NodeAgentAuthorizer", "authorizerGate", "authorizerByDefault"),
    containerdHostsDir: gate("ContainerdRegistryHostsDir", "containerdHostsDirGate", "containerdHostsDirByDefault"),
    logShipper: collector ? "opentelemetry-collector" : tailer,
  };
}
