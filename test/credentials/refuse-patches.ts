import { ApiError } from "../../cluster/api-error";
import { objectUrl } from "../../cluster/api-urls";
import { defineKind, kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import type { ObjectRef } from "../../objects/kube-object";
import { eventually } from "../../sandbox/eventually";

const group = "admissionregistration.k8s.io/v1";
const policy = defineKind(group, "ValidatingAdmissionPolicy", "validatingadmissionpolicies");
const binding = defineKind(group, "ValidatingAdmissionPolicyBinding");

/** Has the API server refuse updates of one aws class secret with an answer that quotes it. Returns the undo. */
export async function refusePatches(client: KubeClient, ref: ObjectRef) {
  const metadata = { name: "refuse-patches" };
  const rule = { operations: ["UPDATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["secrets"] };
  const validations = [{ expression: "false", messageExpression: "'refused: ' + object.data.providerSecretAccessKey" }];
  const matchConstraints = { resourceRules: [{ ...rule, resourceNames: [ref.name] }] };
  await client.create(policy, { metadata, spec: { matchConstraints, validations } });
  await client.create(binding, { metadata, spec: { policyName: metadata.name, validationActions: ["Deny"] } });
  const answer = () =>
    client.request("PATCH", `${objectUrl(kinds.secret, ref)}?dryRun=All`, { data: { probe: "" } }).then(
      () => "accepted",
      (error) => (error instanceof ApiError ? error.message : Promise.reject(error)),
    );
  await eventually("the policy to quote the secret", async () => /refused: \w{20}/.test(await answer()), 15_000);
  return async () => {
    await client.delete(binding, metadata);
    await eventually("the policy to end", async () => (await answer()) === "accepted");
  };
}
