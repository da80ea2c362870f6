import { core } from "@pulumi/kubernetes";
import {
  all,
  ComponentResource,
  type ComponentResourceOptions,
  type CustomResource,
  type Output,
  type Resource,
  secret,
} from "@pulumi/pulumi";
import { extensionStep } from "../features/garden/write/extension-object";
import { isMapping } from "../input/document";
import { type KubeObject, objectPath } from "../objects/kube-object";
import { asStored } from "../objects/secret-data";
import { applyAnnotations } from "./cluster-provider";
import { requireKubernetesProvider } from "./explicit-cluster";
import { StepResource } from "./step-resource";

export interface GardenPrerequisitesArgs {
  /** The entry under `clusters`. The component's Kubernetes provider must lead to the same cluster. */
  readonly cluster: string;
  /** ConfigMaps and Secrets. The values of a Secret are encrypted in the state. */
  readonly objects: readonly KubeObject[];
  readonly extensions: readonly KubeObject[];
  readonly timeoutSeconds: number;
  /** What must be done before its first write. @default nothing */
  readonly after?: readonly Resource[];
}

/** What must exist before a Garden can become ready. None of it is ever deleted, since the Garden outlives the stack. */
export class GardenPrerequisites extends ComponentResource {
  readonly resources: readonly Resource[];
  readonly finished: Output<unknown>;

  constructor(name: string, args: GardenPrerequisitesArgs, opts?: ComponentResourceOptions) {
    super("shootwright:garden:GardenPrerequisites", name, {}, opts);
    requireKubernetesProvider(`GardenPrerequisites "${name}"`, this, args.cluster);
    const { cluster, timeoutSeconds, after = [] } = args;
    const objects = args.objects.map((object) => this.declareObject(object, after));
    // An Extension may name a Secret, for its registry.
    const options = { parent: this, dependsOn: [...after, ...objects] };
    const extensions = args.extensions.map(
      (manifest) =>
        new StepResource(extensionStep, manifest.metadata.name, { cluster, manifest, timeoutSeconds }, options),
    );
    this.resources = [...objects, ...extensions];
    this.finished = all([...objects, ...extensions].map(({ id }) => id));
    this.registerOutputs({ resources: this.resources, finished: this.finished });
  }

  private declareObject(object: KubeObject, after: readonly Resource[]): CustomResource {
    const { name, namespace, labels, annotations } = object.metadata;
    const metadata = {
      name,
      namespace,
      labels: labels ?? undefined,
      annotations: { ...annotations, ...applyAnnotations },
    };
    const common = { metadata, immutable: object.immutable === true || undefined };
    const options = { parent: this, dependsOn: [...after], retainOnDelete: true };
    const id = objectPath(object.metadata);
    if (object.kind === "ConfigMap") {
      return new core.v1.ConfigMap(
        id,
        { ...common, data: texts(object.data), binaryData: texts(object.binaryData) },
        options,
      );
    }
    // Server-side apply could not remove a key that was written as `stringData`.
    const data = texts(asStored(object).data);
    const type = typeof object.type === "string" ? object.type : undefined;
    const content = data && { data: secret(data) };
    // One that kubectl has applied before carries its values in an annotation too.
    const masked = { ...options, additionalSecretOutputs: ["metadata"] };
    return new core.v1.Secret(id, { ...common, type, ...content }, masked);
  }
}

function texts(map: unknown): Record<string, string> | undefined {
  const entries = Object.entries(isMapping(map) ? map : {});
  return entries.length > 0 ? Object.fromEntries(entries.map(([key, value]) => [key, String(value)])) : undefined;
}
