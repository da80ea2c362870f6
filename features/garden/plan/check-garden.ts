import type { Finding } from "../../../findings/finding";
import { located, type Problem } from "../../../findings/problem";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { describeDrift, isOurGardenObject } from "./drift";
import { changedExtension, changedPrimaries, missingExtensions } from "./extension-rules";
import { fieldAt, gardenPaths } from "./garden-facts";
import type { GardenInputs } from "./garden-inputs";
import type { CheckedGarden, GardenPlan, GardenStage } from "./garden-plan";
import { gateFindings } from "./gate-findings";
import { inManifest } from "./in-manifest";
import { annotationProblems, manifestProblems } from "./manifest-rules";
import { originFindings } from "./origin-findings";
import { whyNotReady } from "./readiness";
import { releaseFindings } from "./release-findings";
import { secretFindings } from "./secret-findings";
import { identityProblems, updateProblems } from "./update-rules";
import {
  gardenletProblems,
  imageTag,
  kubernetesProblems,
  runningOperatorVersion,
  upgradeProblems,
} from "./version-rules";

/** Every decision about the operator and the Garden. */
export function checkGarden(inputs: GardenInputs): CheckedGarden {
  const { section, files, live, version } = inputs;
  const garden = files.garden.object;
  const liveGarden = namesake(garden, live.gardens);
  const plan: GardenPlan = {
    cluster: section.cluster,
    clusterId: live.clusterId,
    version: version.text,
    stage: stageOf(garden, liveGarden, version.text),
    operator: inputs.operator,
    secrets: section.secrets,
    companions: files.companions.map(({ object }) => object),
    extensions: files.extensions.map(({ object }) => object),
    garden,
    gardenDocument: files.garden.document,
    liveGarden,
    liveOperator: live.operator,
    timeoutSeconds: section.timeoutSeconds,
  };
  const findings = [
    ...located("garden", inputs.landscape.locate, versionProblems(inputs)),
    ...originFindings(inputs, liveGarden),
    ...releaseFindings(inputs),
    ...gateFindings(inputs),
    ...inManifest(files.garden, gardenProblems(inputs, plan)),
    ...extensionFindings(inputs),
    ...secretFindings(inputs),
  ];
  return { plan, findings, lines: describePlan(inputs, plan) };
}

function namesake(wanted: KubeObject, among: readonly KubeObject[]): KubeObject | undefined {
  return among.find(({ metadata }) => metadata.name === wanted.metadata.name);
}

function stageOf(garden: KubeObject, live: KubeObject | undefined, version: string): GardenStage {
  if (!live) return "absent";
  if (!isOurGardenObject(live)) return "unmanaged";
  if (describeDrift(garden, live) || (runningOperatorVersion(live)?.text ?? version) !== version) return "outdated";
  return whyNotReady(live, version) ? "reconciling" : "ready";
}

function versionProblems({ landscape, live, version, operator }: GardenInputs): Problem[] {
  const unchecked = JSON.stringify(operator).includes("EXPERIMENTAL_DISABLE_KUBERNETES_VERSION_CHECK");
  const runtime = unchecked ? undefined : live.kubernetesVersion;
  return [
    ...live.gardens.flatMap((garden) => upgradeProblems(garden, version, live.operator)),
    ...(runtime ? kubernetesProblems("the runtime cluster", runtime, version, ["gardenerVersion"]) : []),
    ...gardenletProblems(landscape.spec.seeds, live.gardenlets, version),
    ...Object.entries(live.unreadable).map(
      ([cluster, reason]): Problem => ({
        code: "gardenlet-unchecked",
        severity: "warning",
        path: ["clusters", cluster],
        message: `which gardenlet or control plane runs in ${cluster} is not known: ${reason}`,
        fix: "Let its kubeconfig list the Deployments of namespace garden.",
      }),
    ),
  ];
}

function gardenProblems({ live, version }: GardenInputs, { garden, liveGarden, extensions }: GardenPlan): Problem[] {
  const kubernetes = fieldAt(garden, gardenPaths.kubernetesVersion);
  const staying = live.extensions.filter((each) => !namesake(each, extensions) && !each.metadata.deletionTimestamp);
  return [
    ...identityProblems(garden, live.gardens),
    ...manifestProblems(garden),
    ...(kubernetes ? kubernetesProblems("the virtual garden", kubernetes.text, version, kubernetes.path) : []),
    ...missingExtensions(garden, [...extensions, ...staying], version),
    ...(liveGarden ? updateProblems(garden, liveGarden) : []),
  ];
}

function extensionFindings({ files, live }: GardenInputs): Finding[] {
  const wanted = files.extensions.map(({ object }) => object);
  const unlisted = live.extensions
    .filter((extension) => isOurGardenObject(extension) && !namesake(extension, wanted))
    .map(
      (extension): Finding => ({
        code: "extension-unlisted",
        severity: "info",
        subject: objectLabel(extension),
        message: "the landscape no longer lists it, and the stack deletes no Extension",
        fix: `Once no shoot needs it: kubectl delete extensions.operator.gardener.cloud ${extension.metadata.name}`,
      }),
    );
  const own = files.extensions.flatMap((each) => {
    const before = namesake(each.object, live.extensions);
    const changed = [...changedExtension(each.object, before), ...changedPrimaries(each.object, before)];
    return inManifest(each, [...changed, ...annotationProblems(each.object)]);
  });
  return [...own, ...unlisted];
}

function describePlan({ live, section }: GardenInputs, plan: GardenPlan): string[] {
  const { garden, liveGarden, liveOperator, version, cluster } = plan;
  const from = runningOperatorVersion(liveGarden)?.text;
  const upgrade = from && from !== version ? `upgrade from ${from} to ${version}` : undefined;
  const operator = liveOperator ? (upgrade ?? `runs ${imageTag(liveOperator)}`) : `install ${version}`;
  const write = (wanted: KubeObject, actual: KubeObject | undefined): string | undefined => {
    const drift = describeDrift(wanted, actual);
    return actual ? drift && `${isOurGardenObject(actual) ? "update" : "adopt"}, since ${drift}` : "create";
  };
  const state = liveGarden
    ? (write(garden, liveGarden) ?? upgrade ?? whyNotReady(liveGarden, version) ?? "ready")
    : `create${section.new ? ", with fresh keys and no data" : ""}`;
  return [
    `gardener-operator in ${cluster}: ${operator}`,
    ...live.releases.map(({ name, objects }) => {
      return `Helm release ${name}: its ${objects.length} objects stay in place, and its record is removed`;
    }),
    ...plan.extensions.flatMap((extension) => {
      const action = write(extension, namesake(extension, live.extensions));
      return action ? `${objectLabel(extension)}: ${action}` : [];
    }),
    `${objectLabel(garden)}: ${state}`,
  ];
}
