import { workloadSpec } from "../../../sandbox/migration/druid";

const named = (apiVersion, kind, name, more = {}) => ({
  apiVersion,
  kind,
  ...more,
  metadata: { name, namespace: "garden", ...more.metadata },
});
const conditions = ["RuntimeComponentsHealthy", "VirtualComponentsHealthy", "VirtualGardenAPIServerAvailable"].map(
  (type) => ({ type, status: "True" }),
);

export const claimName = "main-virtual-garden-etcd-virtual-garden-etcd-main-0";
const due = "serviceaccount.resources.gardener.cloud/token-renew-timestamp";

/** One turn of the stand-ins for gardener-operator, and for the resource manager, which outlives it. */
export function operate(world) {
  const { runtime } = world;
  manageResources(runtime);
  const running = world.runs(runtime, "gardener-operator");
  if (running && !world.operatorRan) {
    for (const kind of ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"]) {
      runtime.put({ apiVersion: "admissionregistration.k8s.io/v1", kind, metadata: { name: "gardener-operator" } });
    }
  }
  world.operatorRan = running;
  const [garden] = runtime.list("gardens");
  if (!running || !garden) return;
  const { generation, deletionTimestamp } = garden.metadata;
  if (deletionTimestamp) return world.buckets.clear();
  if (garden.status?.observedGeneration === generation && garden.status.lastOperation.state === "Succeeded") return;
  const lastOperation = reconcile(world);
  runtime.patch(garden, {
    metadata: { finalizers: ["gardener.cloud/operator"] },
    status: { observedGeneration: generation, gardener: { version: "v1.140.5" }, lastOperation, conditions },
  });
}

function reconcile(world) {
  const { runtime } = world;
  const ensure = (plural, object) =>
    runtime.get(plural, object.metadata.name, object.metadata.namespace) ?? runtime.put(object);
  for (const { metadata, data } of runtime.list("secrets")) {
    const name = metadata.labels?.["secrets-manager-use-data-for-name"];
    const labels = { name, "managed-by": "secrets-manager", "manager-identity": "gardener-operator" };
    if (name) ensure("secrets", named("v1", "Secret", `${name}-0a1b`, { metadata: { labels }, data }));
  }
  ensure("persistentvolumeclaims", named("v1", "PersistentVolumeClaim", claimName));
  ensure("networkpolicies", named("networking.k8s.io/v1", "NetworkPolicy", "deny-all"));
  for (const [kind, name] of [
    ["StatefulSet", "virtual-garden-etcd-main"],
    ["Deployment", "virtual-garden-kube-apiserver"],
  ]) {
    const live = runtime.get(`${kind.toLowerCase()}s`, name);
    runtime.put({ ...(live ?? named("apps/v1", kind, name)), spec: workloadSpec(name) });
  }
  const gateway = {
    metadata: { namespace: "virtual-garden-istio-ingress" },
    spec: { ports: [{ name: "tcp", port: 2 }] },
    status: { loadBalancer: { ingress: [{ ip: "127.0.0.1" }] } },
  };
  ensure("services", named("v1", "Service", "istio-ingressgateway", gateway));
  const served = world.serving("new");
  if (!served) return { state: "Processing", progress: 30, description: "Waiting for the servers" };
  // A token is good only for the data that it was issued on, and is not replaced before it is due.
  const labels = { "resources.gardener.cloud/purpose": "token-requestor" };
  const access = ensure("secrets", named("v1", "Secret", "gardener-internal", { metadata: { labels } }));
  const token = btoa(world.volume);
  if (!access.metadata.annotations?.[due]) {
    runtime.patch(access, { metadata: { annotations: { [due]: "tomorrow" } }, data: { token } });
  } else if (access.data.token !== token) return { state: "Error", description: "Unauthorized" };
  for (const role of ["apiserver", "admission-controller", "controller-manager", "scheduler"]) {
    ensure(
      "managedresources",
      named("resources.gardener.cloud/v1alpha1", "ManagedResource", `gardener-${role}-runtime`),
    );
  }
  // No webhook of the legacy garden can be reached from here.
  const webhooks = served.list("validatingwebhookconfigurations").flatMap((each) => each.webhooks);
  world.rewritten ||= webhooks.every((each) => each.matchConditions?.some(({ expression }) => expression === "false"));
  if (!world.rewritten || !runtime.get("deployments", "gardener-scheduler")?.status?.readyReplicas) {
    return { state: "Processing", progress: 95, description: "Rewriting encrypted resources" };
  }
  return { state: "Succeeded", progress: 100, description: "Done" };
}

function manageResources(runtime) {
  for (const { metadata } of runtime.list("managedresources")) {
    if (metadata.annotations?.["resources.gardener.cloud/ignore"]) continue;
    const name = metadata.name.replace("-runtime", "");
    for (const [apiVersion, kind, spec] of [
      ["apps/v1", "Deployment", workloadSpec(name)],
      ["v1", "Service", { selector: { app: name } }],
    ]) {
      const live = runtime.get(`${kind.toLowerCase()}s`, name) ?? named(apiVersion, kind, name);
      const annotations = { ...live.metadata.annotations, "resources.gardener.cloud/origin": metadata.name };
      runtime.put({ ...live, metadata: { ...live.metadata, annotations }, spec });
    }
  }
}
