import { error, type Finding, warning } from "../../../findings/finding";
import type { PreflightInput } from "./preflight-input";

/** What the operator's webhook lets pass, and its first reconcile then fails on. */
export function checkPrerequisites({ target, servesVpa }: PreflightInput): Finding[] {
  const findings: Finding[] = [];
  if (target.enablesVpa === false && !servesVpa) {
    const subject = "spec.runtimeCluster.settings.verticalPodAutoscaler.enabled";
    const found = servesVpa === undefined ? "the snapshot does not show one" : "its cluster has none";
    const message = `the operator needs a VerticalPodAutoscaler, but the Garden does not enable it and ${found}`;
    const fix = "Set it to true, unless the cluster runs a VPA of its own.";
    findings.push((servesVpa === undefined ? warning : error)("vpa-missing", subject, message, fix));
  }
  if (target.backup && target.hasRegion === false) {
    const subject = "spec.virtualCluster.etcd.main.backup.region";
    const message = "the operator sets up no bucket without a region, and says so only in its log";
    findings.push(error("region-missing", subject, message, "Set it, or spec.runtimeCluster.provider.region."));
  }
  return findings;
}
