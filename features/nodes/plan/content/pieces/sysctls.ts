import { sortedEntries } from "../../../../../gardener/key-order";
import { effectiveSysctls } from "../../../../../objects/shoot";
import type { ShootProblem } from "../../../../forecast/plan/manifest-findings";
import { lines } from "../formats";
import { protectsKernelDefaults } from "../kubelet/config";
import type { Node } from "../node";
import { writtenSysctls } from "../path-in-pool";
import { type Piece, plainFile } from "../piece";

const PATH = "/etc/sysctl.d/99-k8s-general.conf";

const TUNING = {
  "fs.aio-max-nr": "262144",
  "fs.file-max": "20000000",
  "fs.inotify.max_user_instances": "8192",
  "fs.inotify.max_user_watches": "524288",
  "kernel.softlockup_all_cpu_backtrace": "1",
  "kernel.softlockup_panic": "1",
  "net.core.netdev_max_backlog": "16384",
  "net.core.rmem_max": "16777216",
  "net.core.somaxconn": "32768",
  "net.core.wmem_max": "16777216",
  "net.ipv4.conf.default.log_martians": "1",
  "net.ipv4.ip_local_port_range": "32768 65535",
  "net.ipv4.tcp_max_syn_backlog": "8096",
  "net.ipv4.tcp_retries2": "8",
  "net.ipv4.tcp_rmem": "4096 12582912 16777216",
  "net.ipv4.tcp_slow_start_after_idle": "0",
  "net.ipv4.tcp_tw_reuse": "1",
  "net.ipv4.tcp_wmem": "4096 12582912 16777216",
  "vm.max_map_count": "135217728",
  "vm.memory_failure_early_kill": "1",
};

/** With `protectKernelDefaults` a kubelet exits unless it finds these. Spelled with slashes, they sort last and win. */
const KUBELET_NEEDS = new Map([
  ["kernel/keys/root_maxbytes", "25000000"],
  ["kernel/keys/root_maxkeys", "1000000"],
  ["kernel/panic", "10"],
  ["kernel/panic_on_oops", "1"],
  ["vm/overcommit_memory", "1"],
  ["vm/panic_on_oom", "0"],
]);

function forwarding(family: string): Record<string, string> {
  return { [`net.${family}.conf.all.forwarding`]: "1", [`net.${family}.conf.default.forwarding`]: "1" };
}

function setsKubeletNeeds(node: Node): boolean {
  return node.layout.has("kubeletSysctls") && protectsKernelDefaults(node);
}

export function sysctls(node: Node): Piece {
  const { layout, shoot, pool, behaviour } = node;
  const kubeProxySetsIt = layout.has("conntrackLeftToKubeProxy") && shoot.spec.kubernetes?.kubeProxy?.enabled !== false;
  const values: Record<string, string> = {
    ...TUNING,
    ...(layout.has("ipv4Forwarding") && forwarding("ipv4")),
    ...(layout.has("ipv6Forwarding") && forwarding("ipv6")),
    ...(!kubeProxySetsIt && { "net.netfilter.nf_conntrack_max": "1048576" }),
    ...(setsKubeletNeeds(node) && Object.fromEntries(KUBELET_NEEDS)),
    ...(layout.has("poolSysctls") && effectiveSysctls(shoot, pool, behaviour)),
  };
  const text = lines(...sortedEntries(values).map(([name, value]) => `${name} = ${value.trim()}`));
  return {
    units: [{ name: "systemd-sysctl.service", command: "restart", enable: true, filePaths: [PATH] }],
    files: [plainFile(PATH, 0o644, text)],
  };
}

export function* checkSysctlsApply(node: Node): Generator<ShootProblem> {
  if (!node.layout.has("poolSysctls") || !setsKubeletNeeds(node)) return;
  for (const { name, value, path } of writtenSysctls(node)) {
    const needed = KUBELET_NEEDS.get(name.replaceAll(".", "/"));
    if (needed === undefined || needed === value.trim()) continue;
    const outcome = KUBELET_NEEDS.has(name) ? "it will not start" : "this value will not hold";
    yield {
      code: "sysctl-conflicts-with-kubelet",
      severity: "warning",
      path,
      message: `the kubelet insists on ${needed} here, so ${outcome}`,
      fix: "Remove this sysctl.",
    };
  }
}
