// Spelled here as upstream does, so that a wrong kind in the product finds no echo in the sandbox.
import { objectUrl } from "../../cluster/api-urls";
import { defineKind } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";

const core = "core.gardener.cloud/v1beta1";

export const gardenKinds = {
  shoot: defineKind(core, "Shoot"),
  seed: defineKind(core, "Seed"),
  project: defineKind(core, "Project"),
  cloudProfile: defineKind(core, "CloudProfile"),
  namespacedCloudProfile: defineKind(core, "NamespacedCloudProfile"),
  controllerRegistration: defineKind(core, "ControllerRegistration"),
  secretBinding: defineKind(core, "SecretBinding"),
  credentialsBinding: defineKind("security.gardener.cloud/v1alpha1", "CredentialsBinding"),
  clusterRole: defineKind("rbac.authorization.k8s.io/v1", "ClusterRole"),
} as const;

/** A forced server-side apply. */
export async function applyAs(client: KubeClient, manager: string, object: KubeObject): Promise<KubeObject> {
  const plural = `${object.kind.toLowerCase()}${object.kind.endsWith("s") ? "es" : "s"}`;
  const url = objectUrl(defineKind(object.apiVersion, object.kind, plural), object.metadata);
  const query = new URLSearchParams({ fieldManager: manager, force: "true" });
  return kubeObjectSchema.parse(
    await client.request("PATCH", `${url}?${query}`, object, { contentType: "application/apply-patch+yaml" }),
  );
}
