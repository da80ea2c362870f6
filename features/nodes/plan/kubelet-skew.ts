import type { Problem } from "../../../findings/problem";
import { compareVersions, parseVersion } from "../../../gardener/version";
import { effectiveKubernetesVersion, poolsOf, type Shoot } from "../../../objects/shoot";
import { type PoolForecast, replacesNodes } from "../../forecast/plan/forecast";
import { poolPath } from "../../forecast/plan/manifest-findings";

/** What tells the version of a shoot's API server. The stack upgrades no control plane. */
export interface ControlPlane {
  /** Of Deployment kube-apiserver's image, where that could be read. */
  readonly running: string | undefined;
  /** Only a hint: it may lag behind a control plane that others run, and be ahead of an ignored shoot's. */
  readonly inCluster: string | undefined;
}

/** A pool that is ahead already gets only a warning: it cannot go back, and must still be mended. */
export function kubeletSkew(
  shoot: Shoot,
  forecasts: readonly PoolForecast[],
  { running, inCluster }: ControlPlane,
): Problem[] {
  const server = parseVersion(running ?? inCluster ?? "");
  return poolsOf(shoot).flatMap((pool, index): Problem[] => {
    const kubelet = parseVersion(effectiveKubernetesVersion(shoot, pool) ?? "");
    if (!server || !kubelet || compareVersions(kubelet, server) <= 0) return [];
    const installs = forecasts.some((forecast) => forecast.pool === pool.name && installsKubelet(forecast));
    if (!installs && running === undefined) return [];
    const witness = running ? `its API server runs ${server.text}` : `the Cluster has the API server at ${server.text}`;
    const check = running ? "" : " To have that checked, let the plan list Deployment kube-apiserver.";
    const problem: Problem = {
      code: "kubelet-ahead-of-api-server",
      path: pool.kubernetes?.version ? poolPath(index, "kubernetes", "version") : ["spec", "kubernetes", "version"],
      message: `pool ${pool.name} would run kubelet ${kubelet.text}, but ${witness}, and a kubelet must not be newer`,
      fix: `Upgrade the control plane first: the stack does not.${check}`,
    };
    return [installs && running ? problem : { ...problem, severity: "warning" }];
  });
}

function installsKubelet({ verdict, reasons }: PoolForecast): boolean {
  return (
    verdict === "create" || replacesNodes(verdict) || reasons.some(({ field }) => field.endsWith("kubernetes.version"))
  );
}
