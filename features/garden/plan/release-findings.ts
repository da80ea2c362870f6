import type { Finding } from "../../../findings/finding";
import { located, type Problem } from "../../../findings/problem";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { crdValidator } from "./crd-rules";
import type { GardenInputs } from "./garden-inputs";
import { inManifest } from "./in-manifest";
import { isOperatorDeployment } from "./operator-source";
import { imageTag, imageTagProblems } from "./version-rules";

const operatorField = ["garden", "operator"];

/** Checks the operator's release, and the Garden and its Extensions against that release's CRDs. */
export function releaseFindings(inputs: GardenInputs): Finding[] {
  return [
    ...strayFindings(inputs),
    ...imageFindings(inputs),
    ...crdFindings(inputs, "Garden"),
    ...crdFindings(inputs, "Extension"),
  ];
}

function aboutOperator({ landscape }: GardenInputs, problems: readonly Problem[]): Finding[] {
  return located("gardener-operator", landscape.locate, problems);
}

/** There they would be written unchecked. */
function strayFindings({ files }: GardenInputs): Finding[] {
  const message = "it stands among the operator's manifests";
  const fix = "Move it to garden.manifest or garden.extensions.";
  return (files.operatorObjects ?? [])
    .filter(({ object }) => object.apiVersion.startsWith("operator.gardener.cloud/"))
    .flatMap((each) => inManifest(each, [{ code: "garden-foreign-kind", path: ["kind"], message, fix }]));
}

function imageFindings(inputs: GardenInputs): Finding[] {
  const { operator, files, version } = inputs;
  if ("chart" in operator) {
    const path = ["values", "image", "tag"];
    return aboutOperator(
      inputs,
      imageTagProblems(String(valueAt(operator, path)), version.text, [...operatorField, ...path]),
    );
  }
  const deployment = files.operatorObjects?.find(({ object }) => isOperatorDeployment(object));
  if (deployment) {
    const path = ["spec", "template", "spec", "containers", 0, "image"];
    return inManifest(deployment, imageTagProblems(imageTag(deployment.object), version.text, path));
  }
  const message = "its manifests hold no Deployment garden/gardener-operator";
  const fix = "Render the whole chart, with --namespace garden.";
  return aboutOperator(inputs, [{ code: "operator-deployment-missing", path: operatorField, message, fix }]);
}

function crdFindings(inputs: GardenInputs, kind: "Garden" | "Extension"): Finding[] {
  const { release, live, files, version } = inputs;
  const objects = kind === "Garden" ? [files.garden] : files.extensions;
  if ("problem" in release) return kind === "Garden" ? aboutOperator(inputs, [unread(release.problem, inputs)]) : [];
  const ofKind = (crd: KubeObject): boolean => crd.metadata.name === `${kind.toLowerCase()}s.operator.gardener.cloud`;
  const [shipped, installed] = [release.crds.find(ofKind), live.crds.find(ofKind)];
  const crd = shipped ?? installed;
  const lacking = !shipped && (installed || objects.length > 0) ? [dropped(kind, installed !== undefined)] : [];
  if (!crd || objects.length === 0) return aboutOperator(inputs, lacking);
  const validate = crdValidator(crd, shipped ? `Gardener ${version.text}` : "the cluster");
  return [...aboutOperator(inputs, lacking), ...objects.flatMap((each) => inManifest(each, validate(each.object)))];
}

function unread(problem: string, { live }: GardenInputs): Problem {
  return {
    code: "operator-chart-unreadable",
    // A plan from a snapshot is often made where no registry can be reached, and is never applied.
    severity: live.fromSnapshot ? "warning" : "error",
    path: [...operatorField, "chart"],
    message: `the Garden cannot be checked against the chart's CRDs: ${problem}`,
    fix: "Let helm reach the chart, or name an unpacked copy under garden.operator.chart, which needs no helm.",
  };
}

function dropped(kind: string, installed: boolean): Problem {
  const outcome = installed ? "the one in the cluster stays as it is" : "nor has the cluster";
  return {
    code: "operator-crd-missing",
    severity: installed ? "warning" : "error",
    path: operatorField,
    message: `this release has no CRD for ${kind}; ${outcome}`,
    fix: "Use the whole chart: the operator does not install its own CRDs.",
  };
}
