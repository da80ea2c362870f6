import type { NodeSettings } from "../../../../config/node-settings";
import { nodeLayoutOf } from "../../../../gardener/node-layout";
import type { Behaviour } from "../../../../gardener/version-table";
import { base64 } from "../../../../input/base64";
import type { KubeObject } from "../../../../objects/kube-object";
import { binding, group } from "../shoot-roles";

export const REGISTRY_CA_CONFIG_MAP = "registry-ca-bundle";

/** What the shoot itself must hold for a new node to read the registry's CA with its bootstrap token. */
export function registryCaObjects(behaviour: Behaviour, settings: NodeSettings | undefined): KubeObject[] {
  const bundle = settings?.registryCABundle;
  if (!bundle || !nodeLayoutOf(behaviour).has("registryCaConfigMap")) return [];
  const name = REGISTRY_CA_CONFIG_MAP;
  const metadata = { name, namespace: "kube-system" };
  const rules = [{ apiGroups: [""], resources: ["configmaps"], resourceNames: [name], verbs: ["get"] }];
  return [
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { "bundle.crt": base64(bundle) } },
    { apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role", metadata, rules },
    binding("Role", metadata, [group("system:bootstrappers")]),
  ];
}
