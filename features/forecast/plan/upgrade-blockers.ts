import { type Finding, warning } from "../../../findings/finding";
import { supportedKubernetes } from "../../../gardener/kubernetes-support";
import { parseVersion } from "../../../gardener/version";
import { hasTrait } from "../../../gardener/version-table";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { someOf } from "../../shared/plan/some-of";
import type { LiveShoot, Target } from "./inputs";
import { runningVersion } from "./live-state";
import { shootName } from "./pool-view";

/** What in a seed's shoots stands in the way of the target's gardenlet, apart from any roll. */
export function upgradeBlockers(shoots: readonly LiveShoot[], target: Target): Finding[] {
  return [...proxyPortFindings(shoots, target), ...droppedKubernetes(shoots, target)];
}

function namesOf(shoots: readonly LiveShoot[]): string {
  return someOf(shoots.map(({ shoot }) => shootName(shoot)).sort());
}

/** Matches VerifyRemoveHTTPProxyLegacyPortMigration, which gardenlet runs as it starts. */
function proxyPortFindings(shoots: readonly LiveShoot[], target: Target): Finding[] {
  const { gardenerVersion, featureGates } = target;
  const isOn = featureGates?.RemoveHTTPProxyLegacyPort ?? hasTrait(gardenerVersion, "proxyPortRemovedByDefault");
  if (!isOn || !hasTrait(gardenerVersion, "proxyPortGate")) return [];
  const blocking = shoots.filter(
    (live) => usesLegacyPort(live.shoot) && !hasTrait(runningVersion(live, target), "proxyPortRemovedByDefault"),
  );
  if (blocking.length === 0) return [];
  // A status without any constraint proves nothing, and an older shoot is still reconciled by the releases in between.
  const isCertain = blocking.some(
    (live) => live.shoot.status?.constraints?.length && hasTrait(runningVersion(live, target), "proxyPortGate"),
  );
  return [
    {
      code: "proxy-port-in-use",
      severity: isCertain ? "error" : "warning",
      subject: `Gardener ${gardenerVersion.text}`,
      message: `gardenlet does not start while a shoot lacks the constraint UsesUnifiedHTTPProxyPort, which was not seen on ${namesOf(blocking)}`,
      fix: "Let each be reconciled first, or give gardenlet the feature gate RemoveHTTPProxyLegacyPort=false and say so here.",
    },
  ];
}

function usesLegacyPort(shoot: Shoot): boolean {
  const { hibernated, lastOperation, constraints = [] } = shoot.status ?? {};
  const comesOrGoes = ["Create", "Delete"].includes(lastOperation?.type ?? "") && lastOperation?.state !== "Succeeded";
  const isAwake = !hibernated && !shoot.spec.hibernation?.enabled;
  const isChecked = poolsOf(shoot).length > 0 && isAwake && lastOperation !== undefined && !comesOrGoes;
  return isChecked && !constraints.some(({ type, status }) => type === "UsesUnifiedHTTPProxyPort" && status === "True");
}

/** The shoots whose Kubernetes minor the running Gardener supports, and the target no longer does. */
function droppedKubernetes(shoots: readonly LiveShoot[], target: Target): Finding[] {
  const oldest = supportedKubernetes(target.gardenerVersion.minor)?.oldest;
  if (oldest === undefined) return [];
  const dropped = shoots.filter((live) => {
    const minor = parseVersion(live.shoot.spec.kubernetes?.version ?? "")?.minor ?? oldest;
    return minor < oldest && minor >= (supportedKubernetes(runningVersion(live, target).minor)?.oldest ?? oldest);
  });
  if (dropped.length === 0) return [];
  const message = `it supports no Kubernetes below 1.${oldest}, and so cannot reconcile ${namesOf(dropped)}`;
  const fix = `Upgrade each to Kubernetes 1.${oldest} before Gardener.`;
  return [warning("kubernetes-unsupported", `Gardener ${target.gardenerVersion.text}`, message, fix)];
}
