import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { Provider } from "@pulumi/kubernetes";
import { type CustomResourceOptions, type Input, secret } from "@pulumi/pulumi";
import type { KubeconfigSource } from "../cluster/connection";
import { fieldManager } from "../cluster/field-manager";
import { isMapping } from "../input/document";
import { parseTopLevel } from "../input/parse-documents";

/** An empty text would mean the ambient kubeconfig. */
const noCluster = "apiVersion: v1\nkind: Config\n";

/**
 * For every object of ours. One field manager, whatever the resource's name, lets an object pass from one resource to
 * another, or survive the loss of Pulumi's state, without a conflict or a field left behind.
 */
export const applyAnnotations = { "pulumi.com/patchForce": "true", "pulumi.com/patchFieldManager": fieldManager };

/**
 * The Kubernetes provider for one cluster; without a kubeconfig it only echoes inputs, for a preview from a snapshot.
 * It is replaced when `clusterId` changes, and not when the kubeconfig does.
 */
export function clusterProvider(
  name: string,
  kubeconfig: KubeconfigSource | undefined,
  clusterId: string | undefined,
  opts?: CustomResourceOptions,
): Provider {
  const args = {
    kubeconfig: kubeconfig ? providerKubeconfig(kubeconfig) : noCluster,
    context: kubeconfig?.context,
    clusterIdentifier: clusterId ?? "unknown",
    namespace: "garden",
    enableServerSideApply: true,
    // Otherwise a new value would mean a delete and a create.
    enableSecretMutable: true,
    enableConfigMapMutable: true,
    // From release 4.29 on, the provider would refuse to take over what exists. Earlier SDKs drop this setting.
    upsertExistingObjects: true,
  };
  return new Provider(name, args, { ...opts, ignoreChanges: clusterId ? [] : ["clusterIdentifier"] });
}

/** A path keeps credentials out of the state, so that a later refresh uses those of its own day. */
function providerKubeconfig(source: KubeconfigSource): Input<string> {
  if ("text" in source) return secret(source.text);
  const config = parseTopLevel(readFileSync(source.path), source.path).value?.[0]?.value;
  let moved = false;
  // Unlike kubectl, the provider looks for a kubeconfig's files in the working directory.
  const anchored = JSON.stringify(config, function (this: unknown, key, value: unknown) {
    const isFile = ["certificate-authority", "client-certificate", "client-key", "tokenFile"].includes(key);
    const isScript = key === "command" && isMapping(this) && String(value).includes("/");
    if (typeof value !== "string" || !value || !(isFile || isScript) || isAbsolute(value)) return value;
    moved = true;
    return resolve(dirname(source.path), value);
  });
  return moved ? secret(anchored) : relative(process.cwd(), source.path);
}
