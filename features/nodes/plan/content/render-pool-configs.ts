import { type Finding, isError } from "../../../../findings/finding";
import { nodeLayoutOf } from "../../../../gardener/node-layout";
import { POOL_LABEL } from "../../../../objects/worker";
import { manifestFinding, type ShootProblem } from "../../../forecast/plan/manifest-findings";
import { checkFacts } from "./check-facts";
import { checkPoolManifest, isSkipped } from "./check-manifest";
import { inPlaceUpdates } from "./in-place-updates";
import type { PoolConfigInput } from "./inputs";
import { usesSystemdCgroups } from "./kubelet/config";
import { runtimeLabels } from "./kubelet/labels";
import { kubeletMonitor } from "./kubelet/monitor";
import { kubelet } from "./kubelet/service";
import { collector } from "./logging/collector";
import { tailer } from "./logging/tailer";
import { type Node, nodeOf } from "./node";
import type { OscSpec } from "./osc-spec";
import { pathInPool } from "./path-in-pool";
import { DOWNLOADER_DIR } from "./paths";
import { joinPieces, NOTHING, type Piece } from "./piece";
import { containerdInitializer } from "./pieces/containerd-initializer";
import { dataVolume } from "./pieces/data-volume";
import { downloader, downloaderUpdate } from "./pieces/downloader";
import { gardenerUser } from "./pieces/gardener-user";
import { journald } from "./pieces/journald";
import { logRotation } from "./pieces/log-rotation";
import { nodeAgent } from "./pieces/node-agent";
import { nodeInit, nodeInitForMigration } from "./pieces/node-init";
import { containerdRestart, rootCertificates } from "./pieces/root-certificates";
import { runtimeMonitor } from "./pieces/runtime-monitor";
import { sshdEnsurer } from "./pieces/sshd-ensurer";
import { checkSysctlsApply, sysctls } from "./pieces/sysctls";
import { checkUserDataSize } from "./user-data-size";

export interface PoolConfig {
  readonly labels: Readonly<Record<string, string>>;
  readonly spec: OscSpec;
}

export interface PoolConfigs {
  /** Both are undefined if a finding is an error, and for a pool that its Gardener version skips. */
  readonly provision: PoolConfig | undefined;
  readonly reconcile: PoolConfig | undefined;
  /** A problem of the whole shoot gives the same finding for each of its pools. */
  readonly findings: readonly Finding[];
}

/** The two OperatingSystemConfigs of a worker pool. Equal input gives equal output, to the byte. */
export function renderPoolConfigs(input: PoolConfigInput): PoolConfigs {
  const none = { provision: undefined, reconcile: undefined };
  if (isSkipped(input)) {
    return { ...none, findings: [manifestFinding(input, skipped(input))] };
  }
  const layout = nodeLayoutOf(input.behaviour, input.featureGates);
  const problems = [...checkPoolManifest(input), ...checkFacts(input, layout)];
  const findings = problems.map((problem) => manifestFinding(input, problem));
  if (findings.some(isError)) return { ...none, findings };

  const node = nodeOf(input, layout);
  const provision = provisionSpec(node);
  for (const problem of [...checkSysctlsApply(node), ...checkUserDataSize(node, provision)]) {
    findings.push(manifestFinding(input, problem));
  }
  if (findings.some(isError)) return { ...none, findings };
  const labels = {
    [POOL_LABEL]: input.pool.name,
    ...(layout.has("webhookLabel") && { "provider.extensions.gardener.cloud/mutated-by-controlplane-webhook": "true" }),
    ...(layout.has("runtimeLabels") && runtimeLabels(input.pool)),
  };
  return { provision: { labels, spec: provision }, reconcile: { labels, spec: reconcileSpec(node) }, findings };
}

function skipped(input: PoolConfigInput): ShootProblem {
  return {
    code: "pool-without-image",
    severity: "warning",
    path: pathInPool(input, "machine", "image"),
    message: "is not set, and no CloudProfile gives a default, so the pool gets no OperatingSystemConfig",
    fix: "Name an image and its version.",
  };
}

function provisionSpec(node: Node): OscSpec {
  const { layout } = node;
  if (!layout.nodeAgent) return specOf(node, "provision", [downloader(node)]);
  const ssh = node.sshAccess && layout.has("sshInProvision") ? [gardenerUser(node), sshdEnsurer(node)] : [];
  return specOf(node, "provision", [nodeInit(node), ...ssh]);
}

function reconcileSpec(node: Node): OscSpec {
  const { layout } = node;
  const updates = inPlaceUpdates(node);
  const spec = specOf(node, "reconcile", layout.nodeAgent ? agentPieces(node) : downloaderPieces(node));
  return {
    ...spec,
    ...(layout.has("containerdInCriConfig") && {
      criConfig: {
        name: "containerd",
        ...(usesSystemdCgroups(node) && { cgroupDriver: "systemd" as const }),
        containerd: { sandboxImage: node.image("pause") },
      },
    }),
    ...(layout.has("reloadConfigFilePath") && { reloadConfigFilePath: `${DOWNLOADER_DIR}/downloads/cloud_config` }),
    ...(updates && { inPlaceUpdates: updates }),
  };
}

function agentPieces(node: Node): Piece[] {
  return [
    dataVolume(node),
    rootCertificates(node),
    logRotation(node),
    containerdRestart(node),
    runtimeMonitor(node),
    journald(),
    sysctls(node),
    kubelet(node),
    kubeletMonitor(node),
    sshdEnsurer(node),
    nodeAgent(node),
    node.layout.logShipper === "opentelemetry-collector" ? collector(node) : tailer(node),
    gardenerUser(node),
    containerdInitializer(node),
    node.layout.has("initInReconcile") ? nodeInitForMigration(node) : NOTHING,
  ];
}

function downloaderPieces(node: Node): Piece[] {
  return [
    tailer(node),
    dataVolume(node),
    rootCertificates(node),
    runtimeMonitor(node),
    logRotation(node),
    journald(),
    sysctls(node),
    kubelet(node),
    kubeletMonitor(node),
    sshdEnsurer(node),
    gardenerUser(node),
    containerdInitializer(node),
    downloaderUpdate(node),
  ];
}

function specOf({ pool, layout, runtime }: Node, purpose: OscSpec["purpose"], pieces: readonly Piece[]): OscSpec {
  const { name = "", providerConfig } = pool.machine.image ?? {};
  const { units, files } = joinPieces(...pieces);
  return {
    type: name,
    purpose,
    ...(providerConfig && { providerConfig }),
    // To an extension, no `criConfig` means docker.
    ...((pool.cri || runtime !== "docker") && { criConfig: { name: runtime } }),
    units: layout.has("unitFilePaths") ? units : units.map(({ filePaths: _, ...unit }) => unit),
    files,
  };
}
