import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { dump, load } from "js-yaml";
import { z } from "zod";
import { defineKind, kinds } from "../../cluster/kinds";
import { issueCertificate } from "../cluster/certificates";
import type { Cluster } from "../cluster/cluster";
import { eventually } from "../eventually";
import { inlineText, type OsConfig, type OsFile, type OsUnit, osConfigSchema } from "./os-config";

const webhookKind = defineKind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration");
const optInLabels = { "provider.extensions.gardener.cloud/mutated-by-controlplane-webhook": "true" };
const reviewSchema = z.object({ request: z.object({ uid: z.string(), object: osConfigSchema }) });

export const webhookFlag = "--cloud-provider=external";
const webhookUnit = {
  name: "stand-in-custom-mtu.service",
  command: "start",
  enable: true,
  content: "[Service]\nType=oneshot\nExecStart=/bin/true\n",
};

export interface ProviderWebhookOptions {
  /** Also takes objects without the opt-in label, as webhooks did before Gardener 1.98. @default false */
  readonly unlabelled?: boolean;
}

/**
 * Plays a provider extension's webhook: it parses the kubelet's unit and configuration, changes them, writes them
 * out in its own way, and appends a unit. It runs in this process, which must not block while objects are written.
 */
export async function startProviderWebhook(cluster: Cluster, options: ProviderWebhookOptions = {}): Promise<void> {
  const { certificate, key } = issueCertificate(cluster.authority, { commonName: "webhook", hosts: ["127.0.0.1"] });
  let wasCalled = false;
  const server = createServer({ cert: certificate, key }, (request, response) => {
    wasCalled = true;
    json(request)
      .then((body) => response.setHeader("content-type", "application/json").end(JSON.stringify(review(body))))
      .catch((error) => response.writeHead(500).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cluster.onStop(async () => server.close().closeAllConnections());
  const { port } = z.object({ port: z.number() }).parse(server.address());
  const { plural } = kinds.operatingSystemConfig;
  const webhook = {
    name: "stand-in-provider.shootwright.local",
    clientConfig: { url: `https://127.0.0.1:${port}/`, caBundle: btoa(cluster.authority.certificate) },
    rules: [{ operations: ["CREATE", "UPDATE"], apiGroups: ["*"], apiVersions: ["*"], resources: [plural] }],
    objectSelector: options.unlabelled ? {} : { matchLabels: optInLabels },
    sideEffects: "None",
    admissionReviewVersions: ["v1"],
    timeoutSeconds: 30,
  };
  await cluster.client.create(webhookKind, { metadata: { name: "stand-in-provider" }, webhooks: [webhook] });
  await eventually("the API server to call the webhook", async () => {
    const { apiVersion, kind } = kinds.operatingSystemConfig;
    const spec = { type: "probe", purpose: "provision" };
    const probe = { apiVersion, kind, metadata: { name: "probe", labels: optInLabels }, spec };
    await cluster.client.request("POST", `/apis/${apiVersion}/namespaces/kube-system/${plural}?dryRun=All`, probe);
    return wasCalled;
  });
}

function review(body: unknown): object {
  const { uid, object } = reviewSchema.parse(body).request;
  const patch = Buffer.from(JSON.stringify(patchFor(object))).toString("base64");
  const response = { uid, allowed: true, patchType: "JSONPatch", patch };
  return { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response };
}

function patchFor({ metadata, spec }: OsConfig): object[] {
  if (spec.purpose !== "reconcile" || metadata.deletionTimestamp) return [];
  const units = (spec.units ?? []).filter(({ name }) => name !== webhookUnit.name).map(mutateUnit);
  return [
    { op: "add", path: "/spec/units", value: [...units, webhookUnit] },
    { op: "add", path: "/spec/files", value: (spec.files ?? []).map(mutateFile) },
  ];
}

function mutateUnit(unit: OsUnit): OsUnit {
  if (unit.name !== "kubelet.service" || !unit.content) return unit;
  const lines = unit.content.replaceAll("\\\n", " ").split("\n");
  const rewritten = lines
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith("#"))
    .map((line, index) => {
      if (line.startsWith("[") && index > 0) return `\n${line}`;
      if (!line.startsWith("ExecStart=")) return line;
      return [...line.split(/\s+/).filter((word) => word !== webhookFlag), webhookFlag].join(" \\\n    ");
    });
  return { ...unit, content: `${rewritten.join("\n")}\n` };
}

function mutateFile(file: OsFile): OsFile {
  const { inline } = file.content;
  if (file.path !== "/var/lib/kubelet/config/kubelet" || !inline) return file;
  const settings = z.record(z.string(), z.unknown()).parse(load(inlineText(file)));
  const text = dump({ ...settings, failSwapOn: false }, { sortKeys: true, noArrayIndent: true });
  const data = Buffer.from(text).toString(inline.encoding === "b64" ? "base64" : "utf8");
  return { ...file, content: { ...file.content, inline: { ...inline, data } } };
}
