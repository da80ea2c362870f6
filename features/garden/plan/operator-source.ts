import type { ChartSource, GardenSection } from "../../../config/garden";
import { isMapping, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { liveReleaseName } from "./adoption";
import { type OperatorSource, operatorDeployment } from "./garden-plan";

export const upstreamChart = "oci://europe-docker.pkg.dev/gardener-project/releases/charts/gardener/operator";

/** `settings.chart` is an address, or a path that is already absolute. */
export function chartSource(
  settings: GardenSection["operator"],
  version: string,
  liveOperator: KubeObject | undefined,
): ChartSource {
  const { chart = upstreamChart, chartVersion, releaseName, values } = settings;
  const untagged = chart.startsWith("oci://") && !/[:@][^/]*$/.test(chart);
  const image = isMapping(values.image) ? values.image : {};
  return {
    chart,
    version: chartVersion ?? (untagged ? `v${version}` : undefined),
    releaseName: releaseName ?? liveReleaseName(liveOperator) ?? operatorDeployment.name,
    // In upstream's source tree the default is `latest`.
    values: { ...values, image: { ...image, tag: image.tag ?? `v${version}` } },
  };
}

export function isOperatorDeployment({ kind, metadata }: Pick<KubeObject, "kind" | "metadata">): boolean {
  const { name, namespace } = operatorDeployment;
  return kind === "Deployment" && metadata.name === name && (metadata.namespace ?? namespace) === namespace;
}

/** The one value that upstream's chart renders into a Secret. */
export const kubeconfigValue = ["config", "runtimeClientConnection", "kubeconfig"];

export function holdsSecret(source: OperatorSource): boolean {
  return "chart" in source
    ? Boolean(valueAt(source.values, kubeconfigValue))
    : source.objects.some(({ kind }) => kind === "Secret");
}

export function operatorReplicas(source: OperatorSource): number {
  const replicas =
    "chart" in source
      ? source.values.replicaCount
      : valueAt(source.objects.find(isOperatorDeployment), ["spec", "replicas"]);
  return typeof replicas === "number" ? replicas : 1;
}
