import { AT_BOOT, unitText } from "../formats";
import type { Node } from "../node";
import { AGENT_BINARY } from "../paths";
import { imageFile, type Piece, pathsOf } from "../piece";
import { agentConfigFiles, agentConfigFlag } from "./agent-config";

/** The agent manages its own binary and configuration, which is how upgrades and new CAs reach it. */
export function nodeAgent(node: Node): Piece {
  const files = [
    ...agentConfigFiles(node, "reconcile"),
    imageFile(AGENT_BINARY, 0o755, node.image("nodeAgent"), "/gardener-node-agent"),
  ];
  const content = unitText({
    Unit: ["Description=Apply this node's configuration", "After=network-online.target"],
    Service: [
      `ExecStart=${AGENT_BINARY} ${agentConfigFlag(node)}`,
      "LimitMEMLOCK=infinity",
      "Restart=always",
      "RestartSec=5",
      // A node that never joins can still be read from the cloud's console.
      "StandardOutput=journal+console",
      "StandardError=journal",
    ],
    Install: AT_BOOT,
  });
  return { units: [{ name: "gardener-node-agent.service", enable: true, content, filePaths: pathsOf(files) }], files };
}
