import type { Finding } from "../../../findings/finding";
import { located, type Problem } from "../../../findings/problem";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { someOf } from "../../shared/plan/some-of";
import { claimedObjects, gitOpsFindings } from "./adoption";
import { differingFields, extraFields, isOurGardenObject } from "./drift";
import type { GardenInputs } from "./garden-inputs";
import { inManifest } from "./in-manifest";
import { isAdopted } from "./operator-marks";
import { isOperatorDeployment } from "./operator-source";

/** Whether the Garden may be created, or taken from whoever has installed it. */
export function originFindings(inputs: GardenInputs, liveGarden: KubeObject | undefined): Finding[] {
  const { landscape, live, files } = inputs;
  const extensionNames = files.extensions.map(({ object }) => object.metadata.name);
  return [
    ...located("garden", landscape.locate, [...creation(inputs), ...helmValues(inputs)]),
    ...gitOpsFindings(claimedObjects(live, extensionNames)),
    ...inManifest(files.garden, liveGarden ? droppedFields(files.garden.object, liveGarden) : []),
  ];
}

function creation({ section, live }: GardenInputs): Problem[] {
  const path = ["garden", "new"];
  if (live.gardens.length > 0) {
    const message = "the Garden exists, so new has done its work";
    const fix = "Remove new: true, so that a kubeconfig for the wrong cluster cannot start a second, empty garden.";
    return section.new ? [{ code: "garden-new-unneeded", severity: "info", path, message, fix }] : [];
  }
  if (section.migrateFrom) return [];
  if (!section.new) {
    const message = `cluster ${section.cluster} has no Garden, and a new one would get fresh keys and no data`;
    const fix = "Set migrateFrom to keep those of a legacy control plane, or new: true for a landscape that is new.";
    return [{ code: "garden-origin-missing", path, message, fix }];
  }
  const legacy = live.apiServers
    .filter(({ deployment }) => !isAdopted(deployment))
    .map(
      ({ cluster, deployment }): Problem => ({
        code: "garden-new-beside-legacy",
        path,
        message: `cluster ${cluster} has a legacy control plane (${objectLabel(deployment)}), whose data would be left behind`,
        fix: `Replace new with migrateFrom: {cluster: ${cluster}}.`,
      }),
    );
  // Nothing is created from a snapshot, and a check without cluster access can read no seed.
  const unread = Object.keys(live.fromSnapshot ? {} : live.unreadable).map(
    (cluster): Problem => ({
      code: "garden-new-unchecked",
      path,
      message: `cluster ${cluster} cannot be read, so it may have a legacy control plane`,
      fix: `Mend the access to ${cluster}, or leave it out of the landscape file until the Garden exists.`,
    }),
  );
  return [...legacy, ...unread];
}

/** The preview lists an adopted object as created, and so cannot show these two itself. */
function helmValues({ live, operator }: GardenInputs): Problem[] {
  const release = live.releases.find(({ objects }) => objects.some(isOperatorDeployment));
  if (!release || !("chart" in operator)) return [];
  const both = [
    ...differingFields(release.values, operator.values),
    ...differingFields(operator.values, release.values),
  ];
  const keys = [...new Set(both)].filter((key) => key !== "image.tag" && (key !== "image" || release.values.image));
  if (keys.length === 0) return [];
  const message = `Helm installed the operator with other values, so it may restart: ${someOf(keys)}`;
  const fix = `Copy them from: helm get values ${release.name} --namespace ${release.namespace}`;
  return [
    { code: "adoption-values-differ", severity: "warning", path: ["garden", "operator", "values"], message, fix },
  ];
}

function droppedFields(wanted: KubeObject, live: KubeObject): Problem[] {
  const fields = isOurGardenObject(live) ? [] : extraFields(wanted.spec, live.spec, ["spec"]);
  if (fields.length === 0) return [];
  const message = `the live Garden has fields that the manifest lacks, and loses those that its installer set: ${someOf(fields, 30)}`;
  const fix = "Add those that are not defaults to the manifest.";
  return [{ code: "adoption-fields-dropped", severity: "warning", path: ["spec"], message, fix }];
}
