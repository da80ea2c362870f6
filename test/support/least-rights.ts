import { readdirSync } from "node:fs";
import path from "node:path";
import { hasStatus } from "../../cluster/api-error";
import { defineKind } from "../../cluster/kinds";
import { users } from "../../sandbox/cluster/api-server";
import { readManifests } from "../../sandbox/cluster/crds";
import { eventually } from "../../sandbox/eventually";
import { checkout } from "../../sandbox/folders";

const rbac = "rbac.authorization.k8s.io";
const folder = path.join(checkout, "pipelines", "rbac");

/**
 * The path of a kubeconfig that has only these roles of pipelines/rbac, named without `shootwright-`. `garden` stands
 * for `garden-plan` and `garden-write`. In the audit log its user is that of `cluster.kubeconfig`.
 */
export async function kubeconfigWith(cluster, ...names: string[]): Promise<string> {
  const shipped = readdirSync(folder).flatMap((file) => readManifests(path.join(folder, file)));
  const roles = names.flatMap((name) => {
    const found = shipped.filter(({ metadata }) =>
      new RegExp(`^shootwright-${name}(-plan|-write)?$`).test(metadata.name),
    );
    if (found.length === 0) throw new Error(`pipelines/rbac has no role ${name}`);
    return found;
  });
  await Promise.all(roles.map((role) => bindToGroup(cluster.client, role)));
  return cluster.kubeconfigFor(
    users.kubeconfig,
    roles.map(({ metadata }) => metadata.name.replace("shootwright-", "")),
  );
}

async function bindToGroup(client, role) {
  const { name } = role.metadata;
  const group = name.replace("shootwright-", "");
  const create = (kind, object) =>
    client
      .create(defineKind(`${rbac}/v1`, kind), object)
      .catch((error) => hasStatus(error, 409) || Promise.reject(error));
  await create("ClusterRole", role);
  await create("ClusterRoleBinding", {
    metadata: { name },
    roleRef: { apiGroup: rbac, kind: "ClusterRole", name },
    subjects: [{ apiGroup: rbac, kind: "Group", name: group }],
  });
  const [{ apiGroups, resources, verbs, resourceNames = [] }] = role.rules;
  const resourceAttributes = { group: apiGroups[0], resource: resources[0], verb: verbs[0], name: resourceNames[0] };
  await eventually(`the role ${name}`, async () => {
    const review = { spec: { groups: [group], resourceAttributes } };
    return (await client.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)).status.allowed;
  });
}
