import { z } from "zod";
import type { FieldPath } from "../../../findings/field-path";
import type { Finding } from "../../../findings/finding";
import { located, type Problem } from "../../../findings/problem";
import { describeGateFault, GATE_NAMES, gateFault } from "../../../gardener/feature-gates";
import type { Version } from "../../../gardener/version";
import { isMapping, valueAt } from "../../../input/document";
import { nearestName } from "../../../input/nearest-name";
import { parseDocuments } from "../../../input/parse-documents";
import type { GardenInputs } from "./garden-inputs";
import { inManifest } from "./in-manifest";

const COMPONENTS = [
  "gardenerAPIServer",
  "gardenerAdmissionController",
  "gardenerControllerManager",
  "gardenerScheduler",
];
const IN_VALUES = ["values", "config", "featureGates"];
const IN_CONFIG_MAP = ["data", "config.yaml"];

const operatorConfigSchema = z.object({ kind: z.literal("OperatorConfiguration"), featureGates: z.unknown() });

/**
 * Gates that the release refuses. The operator finds them only once it has replaced the old one: then it does not
 * start, or its webhook refuses every write to the Garden.
 */
export function gateFindings({ files, operator, landscape, version }: GardenInputs): Finding[] {
  const inGarden = COMPONENTS.flatMap((component) => {
    const path = ["spec", "virtualCluster", "gardener", component, "featureGates"];
    return gateProblems(valueAt(files.garden.object, path), path, version, false);
  });
  const inValues = gateProblems(valueAt(operator, IN_VALUES), ["garden", "operator", ...IN_VALUES], version, true);
  return [
    ...inManifest(files.garden, inGarden),
    ...located("gardener-operator", landscape.locate, inValues),
    ...(files.operatorObjects ?? []).flatMap((each) =>
      inManifest(
        each,
        gateProblems(configuredGates(valueAt(each.object, IN_CONFIG_MAP)), IN_CONFIG_MAP, version, true),
      ),
    ),
  ];
}

/** A rendered chart has the operator's configuration as text in a ConfigMap. */
function configuredGates(text: unknown): unknown {
  const [config] = typeof text === "string" ? (parseDocuments(text, "config.yaml").value ?? []) : [];
  return operatorConfigSchema.safeParse(config?.value).data?.featureGates;
}

function gateProblems(gates: unknown, path: FieldPath, version: Version, inOperator: boolean): Problem[] {
  return Object.entries(isMapping(gates) ? gates : {}).flatMap(([name, value]): Problem[] => {
    // To Helm, null takes a default away.
    const fault = value === null ? undefined : gateFault(name, value, version, inOperator);
    if (!fault) return [];
    const meant = fault.kind === "unknown" ? nearestName(name, GATE_NAMES) : undefined;
    const outcome = inOperator ? "the operator would not start" : "the operator would refuse the Garden";
    return [
      {
        code: "feature-gate-refused",
        path: [...path, name],
        message: `feature gate ${name} ${describeGateFault(fault, version)}, so ${outcome}`,
        fix: meant ? `Did you mean ${meant}?` : "Remove it. Before an upgrade, do that in an `up` of its own.",
      },
    ];
  });
}
