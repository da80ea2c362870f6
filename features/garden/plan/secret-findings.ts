import type { Finding } from "../../../findings/finding";
import { located, type Problem } from "../../../findings/problem";
import { isMapping } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import type { GardenInputs } from "./garden-inputs";
import { gardenNamespace } from "./garden-plan";
import { inManifest } from "./in-manifest";
import type { LiveGarden } from "./live-garden";
import { neededSecrets } from "./manifest-rules";
import { importLabel } from "./operator-marks";
import { holdsSecret, kubeconfigValue } from "./operator-source";

export function secretFindings(inputs: GardenInputs): Finding[] {
  const { section, files, live, landscape, unsetSecrets } = inputs;
  // Whoever plans from a snapshot seldom has the secret config.
  const severity = live.fromSnapshot ? "warning" : "error";
  const inFiles = files.companions.filter(({ object }) => object.kind === "Secret");
  const filed = inFiles.flatMap(({ object: { metadata } }) =>
    metadata.namespace === gardenNamespace ? metadata.name : [],
  );
  const configured = Object.keys(section.secrets);
  const unset = Object.entries(section.secrets).flatMap(([name, data]) =>
    Object.entries(data).flatMap(([key, { secretConfig }]): Problem[] => {
      const fix = unsetSecrets.get(secretConfig);
      const message = `key ${key} of Secret ${name} comes from ${secretConfig}, which is not set as a secret`;
      return fix ? [{ code: "secret-unset", severity, path: ["garden", "secrets", name, key], message, fix }] : [];
    }),
  );
  const twice = configured.filter((name) => filed.includes(name)).map(givenTwice);
  const missing = neededSecrets(files.garden.object)
    .filter(({ text }) => ![...configured, ...filed, ...live.secretNames].includes(text))
    .map(({ text, path }): Problem => {
      const message = `the Secret ${text} is neither in the cluster nor declared`;
      const fix = `Add ${text} under garden.secrets.`;
      return { code: "garden-secret-missing", severity: live.secretsKnown ? "error" : "warning", path, message, fix };
    });
  return [
    ...located("garden", landscape.locate, [...unset, ...twice]),
    ...inManifest(files.garden, missing),
    ...inFiles.flatMap((secret) =>
      inManifest(secret, [...inClear(secret.object), ...leftImportLabel(secret.object, live)]),
    ),
    ...operatorSecrets(inputs),
  ];
}

function operatorSecrets({ operator, files, landscape }: GardenInputs): Finding[] {
  const fix = "Keep the file out of Git. An operator that runs in the runtime cluster needs no kubeconfig.";
  if ("chart" in operator) {
    const path = ["garden", "operator", "values", ...kubeconfigValue];
    const message = "its kubeconfig stands in the landscape file, in clear";
    const problem: Problem = { code: "secret-in-file", severity: "warning", path, message, fix };
    return located("gardener-operator", landscape.locate, holdsSecret(operator) ? [problem] : []);
  }
  return (files.operatorObjects ?? [])
    .filter(({ object }) => object.kind === "Secret")
    .flatMap((secret) => inManifest(secret, inClear(secret.object, fix)));
}

/** A rotation gives the key a new name, under which the operator would import the old one again. */
function leftImportLabel({ metadata }: KubeObject, { gardens }: LiveGarden): Problem[] {
  if (gardens.length === 0 || metadata.labels?.[importLabel] === undefined) return [];
  const message = `with the label ${importLabel}, a rotation would bring this key back and report it as rotated`;
  const fix = "Remove the label once the Garden has become ready.";
  return [
    { code: "secret-import-label", severity: "warning", path: ["metadata", "labels", importLabel], message, fix },
  ];
}

function givenTwice(name: string): Problem {
  const message = `the Secret ${name} also stands in the Garden's files`;
  return { code: "duplicate-object", path: ["garden", "secrets", name], message, fix: "Remove it from the file." };
}

function inClear(
  secret: KubeObject,
  fix = "Move it under garden.secrets, which takes them from the secret stack config.",
): Problem[] {
  return ["data", "stringData"]
    .filter((key) => [secret[key]].some((data) => isMapping(data) && Object.keys(data).length > 0))
    .map((key) => ({
      code: "secret-in-file",
      severity: "warning",
      path: [key],
      message: "its values stand in a file, in clear",
      fix,
    }));
}
