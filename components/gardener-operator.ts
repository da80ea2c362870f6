import { core, helm, yaml } from "@pulumi/kubernetes";
import {
  asset,
  ComponentResource,
  type ComponentResourceOptions,
  type Output,
  type Resource,
  type ResourceTransform,
  secret,
  type Unwrap,
} from "@pulumi/pulumi";
import { releaseAnnotation } from "../features/garden/plan/adoption";
import { gardenNamespace, type OperatorSource } from "../features/garden/plan/garden-plan";
import { holdsSecret, isOperatorDeployment, operatorReplicas } from "../features/garden/plan/operator-source";
import { adoptionStep } from "../features/garden/write/adoption";
import { operatorRolloutStep } from "../features/garden/write/operator-rollout";
import { isMapping } from "../input/document";
import { applyAnnotations } from "./cluster-provider";
import { requireKubernetesProvider } from "./explicit-cluster";
import { StepResource } from "./step-resource";

export interface GardenerOperatorArgs {
  /** The entry under `clusters`. The component's Kubernetes provider must lead to the same cluster. */
  readonly cluster: string;
  readonly version: string;
  readonly source: OperatorSource;
  /** The names of the Extensions that are taken over with it. */
  readonly extensions: readonly string[];
  readonly timeoutSeconds: number;
  /** What must be done before its first write. @default nothing */
  readonly after?: readonly Resource[];
  /** For a preview without a cluster. Leaves out the objects that the provider cannot render then. @default false */
  readonly offline?: boolean;
}

/**
 * gardener-operator with its namespace and CRDs. Every object is retained on delete: the CRDs and the namespace would
 * take the Garden and its keys along, and the rest must outlive a switch between chart and manifests, which Pulumi sees
 * as a create followed by a delete of the same objects.
 */
export class GardenerOperator extends ComponentResource {
  readonly namespace: Resource;
  /** Done once the operator runs. */
  readonly rollout: Resource;
  readonly finished: Output<unknown>;

  constructor(name: string, args: GardenerOperatorArgs, opts?: ComponentResourceOptions) {
    super("shootwright:garden:GardenerOperator", name, {}, opts);
    requireKubernetesProvider(`GardenerOperator "${name}"`, this, args.cluster);
    const { cluster, version, source, timeoutSeconds, offline = false, after = [] } = args;
    const extensions = [...args.extensions];
    const adoption = new StepResource(
      adoptionStep,
      name,
      { cluster, extensions },
      { parent: this, dependsOn: [...after] },
    );
    this.namespace = new core.v1.Namespace(
      gardenNamespace,
      { metadata: { name: gardenNamespace, annotations: applyAnnotations } },
      { parent: this, dependsOn: adoption, retainOnDelete: true },
    );
    const options = { parent: this, dependsOn: this.namespace, transforms: [keepAndOwn(source)] };
    const objects = offline ? this.namespace : declareObjects(name, source, options);
    const replicas = operatorReplicas(source);
    const rollout = new StepResource(
      operatorRolloutStep,
      name,
      { cluster, version, replicas, timeoutSeconds },
      { parent: this, dependsOn: objects },
    );
    this.rollout = rollout;
    this.finished = rollout.inputsDigest;
    this.registerOutputs({ namespace: this.namespace, rollout: this.rollout, finished: this.finished });
  }
}

function declareObjects(name: string, source: OperatorSource, options: ComponentResourceOptions): Resource {
  // The provider masks a Secret that it renders, but not the input that it came from.
  const masked = <T>(input: T): T | Output<Unwrap<T>> => (holdsSecret(source) ? secret(input) : input);
  if (!("chart" in source))
    return new yaml.v2.ConfigGroup(name, { objs: masked([...source.objects]), skipAwait: true }, options);
  const { chart, version, releaseName, values } = source;
  // As a file, since Pulumi drops from `values` the nulls that unset a chart's defaults.
  const valueYamlFiles = masked([new asset.StringAsset(JSON.stringify(values))]);
  const args = { chart, version, name: releaseName, namespace: gardenNamespace, valueYamlFiles, skipAwait: true };
  return new helm.v4.Chart(name, args, options);
}

function keepAndOwn(source: OperatorSource): ResourceTransform {
  return ({ custom, props, opts }) => {
    if (!custom) return undefined;
    const retained = { ...opts, retainOnDelete: true };
    if (!isMapping(props.metadata)) return { props, opts: retained };
    const isOperator = isOperatorDeployment({ kind: props.kind, metadata: { name: "", ...props.metadata } });
    const annotations = {
      ...(isMapping(props.metadata.annotations) && props.metadata.annotations),
      ...applyAnnotations,
      ...(isOperator && "chart" in source && { [releaseAnnotation]: source.releaseName }),
    };
    return {
      props: { ...props, metadata: { ...props.metadata, annotations } },
      opts: retained,
    };
  };
}
