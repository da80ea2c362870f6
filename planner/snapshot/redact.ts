import { gardenPaths } from "../../features/garden/plan/garden-facts";
import { configKey } from "../../features/networks/plan/names";
import { ownRangeKeys, rangeFlags } from "../../features/networks/plan/own-ranges";
import { tieFiles } from "../../features/nodes/plan/cluster-ties";
import type { FieldPath } from "../../findings/field-path";
import { POOL_HASHES_SECRET } from "../../gardener/pool-hashes";
import { isProviderAnnotation } from "../../gardener/providers/table";
import { isMapping, valueAt } from "../../input/document";
import { cloudProfileSchema } from "../../objects/cloud-profile";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";
import { shootSchema } from "../../objects/shoot";
import { machineSchema, workerSchema } from "../../objects/worker";
import { workloadSchema } from "../../objects/workload";
import { secretDataShape } from "./redact-secret";
import { cut, type Fields, fieldsOf, inJson, type Shape } from "./shape";
import type { Tokens } from "./tokens";

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";

/** Any other annotation may be a copy of the object, or a checksum of a secret. */
const plainAnnotation =
  /^(shootwright\/|meta\.helm\.sh\/|(networkoperator|release)\.openshift\.io\/|(maintenance\.)?gardener\.cloud\/(operation|timestamp)$|([a-z.]+\.)?shoot\.gardener\.cloud\/)/;

const plainMetadata = ["name", "namespace", "uid", "resourceVersion", "generation", "labels", "finalizers"];

const whole = (...names: string[]): Fields => Object.fromEntries(names.map((name) => [name, true]));

/** `others` is for the annotations that are not known to be plain. Their keys alone tell of Flux or Argo CD. */
function metadataShape(others: Shape = () => "withheld", special: Fields = {}): Fields {
  const annotations: Shape = (all) => {
    const plain = Object.keys(isMapping(all) ? all : {}).filter(
      (key) => plainAnnotation.test(key) || isProviderAnnotation(key),
    );
    return cut(all, { "*": others, ...whole(...plain), ...special });
  };
  return { ...whole(...plainMetadata, "creationTimestamp", "deletionTimestamp"), annotations };
}

/** `fields`, with `shape` at `path`. The fields beside the path keep the shape that they had. */
function withPath(fields: Shape | undefined, [key, ...rest]: FieldPath, shape: Shape): Shape {
  if (key === undefined) return shape;
  const own: Fields = typeof fields === "object" ? fields : fields ? { "*": fields } : {};
  return { ...own, [key]: withPath(own[String(key)] ?? own["*"], rest, shape) };
}

/** A garden's Shoot keeps who set which field: that decides what an apply removes. */
function gardenShapes(): Record<string, Shape> {
  const shoot = { ...fieldsOf(shootSchema), metadata: metadataShape() };
  const managedFields = whole("manager", "operation", "subresource", "time", "fieldsV1");
  const profile = {
    ...fieldsOf(cloudProfileSchema),
    metadata: { ...metadataShape(), managedFields },
  };
  return {
    Shoot: { ...shoot, metadata: { ...metadataShape(undefined, { [lastApplied]: inJson(shoot) }), managedFields } },
    CloudProfile: profile,
    NamespacedCloudProfile: profile,
    Seed: { status: { gardener: whole("version") } },
  };
}

function clusterShape(): Fields {
  const shoot = { ...fieldsOf(shootSchema), metadata: metadataShape() };
  return {
    spec: {
      shoot: { ...shoot, metadata: metadataShape(undefined, { [lastApplied]: inJson(shoot) }) },
      cloudProfile: { ...fieldsOf(cloudProfileSchema), metadata: metadataShape() },
      seed: { metadata: metadataShape(), spec: { ingress: whole("domain") } },
    },
  };
}

/** The objects that the plan compares with the user's manifests, and whose installer it asks for. */
function installedShapes({ unlessPublished }: Tokens): Record<string, Shape> {
  const managedFields = whole("manager");
  const metadata = { ...metadataShape(unlessPublished, { [lastApplied]: () => "withheld" }), managedFields };
  const { extensions, dnsProviders, dashboard, ...quoted } = gardenPaths;
  const status = {
    ...whole("observedGeneration", "gardener", "lastOperation"),
    conditions: whole("type", "status", "message"),
  };
  const garden = Object.values(quoted)
    .filter(([first]) => first === "spec")
    .reduce<Shape>((shape, path) => withPath(shape, path, true), { metadata, spec: unlessPublished, status });
  const container = whole("name", "image");
  const withRangeFlags: Shape = (all) =>
    [all].flat().map((each) => {
      const args = rangeFlags(each);
      return Object.assign({}, cut(each, container), args.length > 0 && { args });
    });
  const template = { metadata: metadataShape(), spec: { containers: withRangeFlags, initContainers: container } };
  const workload = withPath(fieldsOf(workloadSchema), ["spec", "template"], template);
  const owned = { ...metadataShape(), managedFields };
  return {
    Garden: withPath(garden, gardenPaths.backup, { "*": true, providerConfig: unlessPublished }),
    Extension: { metadata, spec: { "*": unlessPublished, resources: true } },
    CustomResourceDefinition: { metadata: owned, spec: true },
    Deployment: withPath(workload, ["metadata"], owned),
    DaemonSet: withPath(workload, ["metadata"], owned),
  };
}

/** `[kubernetes]` may hold a token. */
function ovnSettings(text: unknown): string {
  const keys = ["cluster-subnets", "service-cidrs", "mtu", "platform-type", ...ownRangeKeys].join("|");
  const read = new RegExp(String.raw`^\s*(\[[^\]]*\]|(${keys})\s*=[^#;\r\n]*)`, "gim");
  return (String(text).match(read) ?? []).map((line) => `${line.trim()}\n`).join("");
}

function serviceRangeFlag(container: unknown): unknown {
  const words = ["command", "args"].flatMap((field) => valueAt(container, [field]) ?? []);
  return { args: words.join(" ").match(/--service-cluster-ip-range[= ]\S+/g) ?? [] };
}

function poolHashesEntries(entries: unknown): unknown {
  const saved = Array.isArray(entries) ? entries.filter((each) => valueAt(each, ["name"]) === POOL_HASHES_SECRET) : [];
  return cut(saved, { name: true, type: true, data: { pools: true, data: whole("pools") } });
}

function shapesByKind(tokens: Tokens): Record<string, Shape> {
  const reference = whole("name", "namespace");
  const worker = withPath(fieldsOf(workerSchema), ["spec", "type"], true);
  const migrationRecord: Shape = {
    "*": true,
    cutOver: { "*": true, fingerprints: { "*": tokens.text } },
    verified: { "*": true, report: () => [] },
  };
  return {
    ...installedShapes(tokens),
    ...gardenShapes(),
    Cluster: clusterShape(),
    Worker: withPath(withPath(worker, ["spec", "secretRef"], reference), ["metadata"], metadataShape()),
    Machine: fieldsOf(machineSchema),
    MachineClass: { provider: true, secretRef: reference, credentialsSecretRef: reference },
    OperatingSystemConfig: {
      spec: { ...whole("type", "purpose"), files: tieFiles },
      status: { observedGeneration: true, lastOperation: whole("type", "state", "lastUpdateTime") },
    },
    DNSRecord: { spec: whole("name") },
    ShootState: { spec: { gardener: poolHashesEntries } },
    ConfigMap: { data: { [configKey]: ovnSettings, record: inJson(migrationRecord) } },
    Network: { spec: whole("managementState", "migration") },
    Infrastructure: { status: { platformStatus: whole("type") } },
    Node: { metadata: whole("name"), spec: whole("podCIDRs"), status: whole("addresses") },
    ServiceCIDR: { spec: whole("cidrs") },
    Pod: { spec: { containers: (all) => (Array.isArray(all) ? all.map(serviceRangeFlag) : []) } },
    Namespace: {},
  };
}

/**
 * Cuts objects down to the fields that a plan reads. Nothing is kept unless it is named here or in the planner's
 * schemas, so a secret in a place that nobody thought of is left out too.
 */
export function redactor(tokens: Tokens): (object: KubeObject) => KubeObject {
  const shapes = new Map(Object.entries(shapesByKind(tokens)));
  const common = { ...whole("apiVersion", "kind"), metadata: metadataShape() };
  return (object) => {
    const shape =
      object.kind === "Secret"
        ? { ...whole("type", "immutable"), data: secretDataShape(object, tokens) }
        : shapes.get(object.kind);
    if (typeof shape !== "object") throw new Error(`a snapshot has no rule for what to keep of a ${object.kind}`);
    return kubeObjectSchema.parse(cut(object, { ...common, ...shape }));
  };
}
