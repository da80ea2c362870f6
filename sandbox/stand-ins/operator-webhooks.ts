import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { defineKind } from "../../cluster/kinds";
import { issueCertificate } from "../cluster/certificates";
import type { Cluster } from "../cluster/cluster";
import { admissionFaults } from "./operator-rules";

const reviewSchema = z.object({ request: z.object({ uid: z.string(), object: z.unknown() }) });
const rule = (group: string, resource: string, ...operations: string[]): object => ({
  apiGroups: [group],
  apiVersions: ["*"],
  resources: [resource],
  operations,
});
const gardens = rule("operator.gardener.cloud", "gardens", "CREATE", "UPDATE");
const inGarden = { matchLabels: { "kubernetes.io/metadata.name": "garden" } };

const configurations = {
  Validating: {
    "garden-validation": { rules: [gardens] },
    "audit-policies": { rules: [rule("", "configmaps", "UPDATE")], namespaceSelector: inGarden },
  },
  Mutating: { "garden-defaulting": { rules: [gardens] } },
};

/**
 * Plays the operator's webhooks, which fail closed, and answer only while `isRunning`. They run in this process, which
 * must not block while they are asked. Returns what registers them, as the operator does at each start.
 */
export async function serveOperatorWebhooks(
  cluster: Pick<Cluster, "client" | "onStop" | "authority">,
  isRunning: () => Promise<boolean>,
): Promise<() => Promise<void>> {
  const { certificate: cert, key } = issueCertificate(cluster.authority, { commonName: "hook", hosts: ["127.0.0.1"] });
  const server = createServer({ cert, key }, (request, response) => {
    Promise.all([json(request), isRunning()])
      .then(([body, running]) => {
        if (!running) throw new Error("the operator has no pod");
        response.setHeader("content-type", "application/json").end(JSON.stringify(review(body, request.url)));
      })
      .catch((error) => response.writeHead(503).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cluster.onStop(async () => server.close().closeAllConnections());
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return async () => {
    for (const [sort, hooks] of Object.entries(configurations)) {
      const kind = defineKind("admissionregistration.k8s.io/v1", `${sort}WebhookConfiguration`);
      const webhooks = Object.entries(hooks).map(([name, scope]) => ({
        name: `${name}.operator.gardener.cloud`,
        clientConfig: { url: `https://127.0.0.1:${port}/${name}`, caBundle: btoa(cluster.authority.certificate) },
        failurePolicy: "Fail",
        sideEffects: "None",
        admissionReviewVersions: ["v1"],
        timeoutSeconds: 30,
        ...scope,
      }));
      const metadata = { name: "gardener-operator" };
      if (!(await cluster.client.get(kind, metadata))) await cluster.client.create(kind, { metadata, webhooks });
    }
  };
}

function review(body: unknown, url = ""): object {
  const { uid, object } = reviewSchema.parse(body).request;
  const faults = url.startsWith("/garden-validation") ? admissionFaults(object) : [];
  const status = { code: 422, reason: "Invalid", message: faults.join(", ") };
  const response = { uid, allowed: faults.length === 0, ...(faults.length > 0 && { status }) };
  return { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response };
}
