import { AT_BOOT, type Lines, unitText } from "../formats";

/** The units whose journal Gardener's dashboards show under their own names. */
export const NODE_UNITS = ["kubelet.service", "containerd.service", "gardener-node-agent.service"];

/** A log shipper must never crowd out pods, and is of no use before its token has arrived. */
export function shipperUnitText(name: string, commands: Lines): string {
  return unitText({
    Unit: [`Description=Ship this node's logs with ${name}`],
    Service: [
      "EnvironmentFile=/etc/environment",
      `ExecStartPre=/usr/bin/test -s /var/lib/${name}/auth-token`,
      ...commands,
      "Restart=always",
      "RestartSec=5",
      "CPUQuota=3%",
      "CPUQuotaPeriodSec=1s",
      "MemoryMin=29M",
      "MemoryHigh=400M",
      "MemoryMax=800M",
      "MemorySwapMax=0",
    ],
    Install: AT_BOOT,
  });
}
