import { hasStatus } from "../../cluster/api-error";
import { objectUrl } from "../../cluster/api-urls";
import { defineKind, kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { eventually } from "../eventually";

const policyKind = defineKind(
  "admissionregistration.k8s.io/v1",
  "ValidatingAdmissionPolicy",
  "validatingadmissionpolicies",
);
const bindingKind = defineKind("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding");
const confirmation = "confirmation.gardener.cloud/deletion";
const name = "stand-in-deletion-guard";

/** Plays the seed's gardener-resource-manager, which denies deleting an OperatingSystemConfig without confirmation. */
export async function installDeletionGuard(client: KubeClient): Promise<void> {
  const kind = kinds.operatingSystemConfig;
  const rule = { operations: ["DELETE"], apiGroups: ["*"], apiVersions: ["*"], resources: [kind.plural] };
  const validation = {
    expression: `oldObject.metadata.?annotations[?'${confirmation}'].orValue('') == 'true'`,
    message: `must have the annotation ${confirmation}=true to be deleted`,
    reason: "Forbidden",
  };
  const spec = { matchConstraints: { resourceRules: [rule] }, validations: [validation] };
  await client.create(policyKind, { metadata: { name }, spec });
  await client.create(bindingKind, { metadata: { name }, spec: { policyName: name, validationActions: ["Deny"] } });

  // The API server takes up a new policy in its own time.
  const probe = { name, namespace: "kube-system" };
  await client.create(kind, { metadata: probe, spec: { type: "probe", purpose: "provision" } });
  await eventually("the deletion guard to take effect", () =>
    client.request("DELETE", objectUrl(kind, probe), { dryRun: ["All"] }).then(
      () => false,
      (error) => hasStatus(error, 403) || Promise.reject(error),
    ),
  );
  await client.mergePatch(kind, probe, { metadata: { annotations: { [confirmation]: "true" } } });
  await client.delete(kind, probe);
}
