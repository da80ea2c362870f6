import { z } from "zod";
import type { NodeLayout } from "../../../gardener/node-layout";
import type { KubeObject } from "../../../objects/kube-object";

const apiGroup = "rbac.authorization.k8s.io";
const apiVersion = `${apiGroup}/v1`;
const AGENT = "gardener-node-agent";
export const group = (name: string): object => ({ apiGroup, kind: "Group", name });

/** What the agent's roles hold beyond what every release gives them. */
export const agentRightsSchema = z.object({
  /** To ask for the client certificate that takes the shared token's place. */
  certificates: z.boolean(),
  /** For agents that already have a certificate when the authorizer is switched off again. */
  agentsGroup: z.boolean(),
  /** For updates in place. */
  pods: z.boolean(),
});

export type AgentRights = z.infer<typeof agentRightsSchema>;

/** Undefined once the resource manager's authorizer alone decides what an agent may do. */
export function agentRightsOf(layout: NodeLayout): AgentRights | undefined {
  if (!layout.nodeAgent || !layout.has("agentRoles")) return undefined;
  const gateOff = layout.has("authorizerGate") && !layout.agentAuthorizer;
  return {
    certificates: layout.agentAuthorizer,
    agentsGroup: gateOff,
    pods: gateOff && layout.has("agentDeletesPods"),
  };
}

/** Without these, an agent on the shared token can read neither its configuration under one of `keys` nor its Node. */
export function agentRoles(keys: readonly string[], { certificates, agentsGroup, pods }: AgentRights): KubeObject[] {
  const rule = (of: string, resources: string[], ...verbs: string[]): object => ({ apiGroups: [of], resources, verbs });
  const read = ["get", "list", "watch"];
  const everywhere = [
    rule("", ["nodes", "nodes/status"], ...read, "patch", "update"),
    rule("", ["events"], ...read, "create", "patch", "update"),
    ...(certificates ? [rule("certificates.k8s.io", ["certificatesigningrequests"], "create", "get")] : []),
    ...(pods ? [rule("", ["pods"], ...read, "delete")] : []),
  ];
  const inKubeSystem = [
    { ...rule("", ["secrets"], ...read), resourceNames: [AGENT, "gardener-valitail", ...keys] },
    rule("coordination.k8s.io", ["leases"], ...read, "create", "update"),
  ];
  const metadata = { name: AGENT, namespace: "kube-system" };
  const agents = [
    { kind: "ServiceAccount", ...metadata },
    ...(agentsGroup ? [group("gardener.cloud:node-agents")] : []),
  ];
  return [
    { apiVersion, kind: "ClusterRole", metadata: { name: AGENT }, rules: everywhere },
    binding("ClusterRole", { name: AGENT }, agents),
    { apiVersion, kind: "Role", metadata, rules: inKubeSystem },
    binding("Role", metadata, [group("system:bootstrappers"), ...agents]),
  ];
}

/** Lets a kubelet get its first certificate, and renew it. */
export function bootstrapBindings(): KubeObject[] {
  const csr = "system:certificates.k8s.io:certificatesigningrequests";
  const groupByRole = {
    "system:node-bootstrapper": "system:bootstrappers",
    [`${csr}:nodeclient`]: "system:bootstrappers",
    [`${csr}:selfnodeclient`]: "system:nodes",
  };
  return Object.entries(groupByRole).map(([name, members]) => binding("ClusterRole", { name }, [group(members)]));
}

export function binding(
  kind: "ClusterRole" | "Role",
  metadata: KubeObject["metadata"],
  subjects: object[],
): KubeObject {
  return { apiVersion, kind: `${kind}Binding`, metadata, roleRef: { apiGroup, kind, name: metadata.name }, subjects };
}
