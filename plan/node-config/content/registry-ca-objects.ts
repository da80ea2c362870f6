import type { KubeObject } from "../../../config/kube-object";
import type { NodeSettings } from "../../../config/node-settings";
import { base64 } from "../../../config/secret-data";
import { nodeLayoutOf } from "../../../gardener/node-layout";
import type { Behaviour } from "../../../gardener/version-table";

export const REGISTRY_CA_CONFIG_MAP = "registry-ca-bundle";

/** What the shoot itself must hold for a new node to read the registry's CA with its bootstrap token. */
export function registryCaObjects(behaviour: Behaviour, settings: NodeSettings | undefined): KubeObject[] {
  const bundle = settings?.registryCABundle;
  if (!bundle || !nodeLayoutOf(behaviour).has("registryCaConfigMap")) return [];
  const name = REGISTRY_CA_CONFIG_MAP;
  const metadata = { name, namespace: "kube-system" };
  const apiGroup = "rbac.authorization.k8s.io";
  const rules = [{ apiGroups: [""], resources: ["configmaps"], resourceNames: [name], verbs: ["get"] }];
  return [
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { "bundle.crt": base64(bundle) } },
    { apiVersion: `${apiGroup}/v1`, kind: "Role", metadata, rules },
    {
      apiVersion: `${apiGroup}/v1`,
      kind: "RoleBinding",
      metadata,
      subjects: [{ apiGroup, kind: "Group", name: "system:bootstrappers" }],
      roleRef: { apiGroup, kind: "Role", name },
    },
  ];
}
