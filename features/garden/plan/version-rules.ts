import type { Seed } from "../../../config/seed";
import type { Problem } from "../../../findings/problem";
import { releaseOfTag, tagOfImage } from "../../../gardener/image-tag";
import { supportedKubernetes } from "../../../gardener/kubernetes-support";
import { compareVersions, majorMinor, parseVersion, type Version } from "../../../gardener/version";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { fieldAt, fieldsAt, gardenPaths } from "./garden-facts";
import type { Sighting } from "./live-garden";

const versionField = ["gardenerVersion"];

/** The tag of a Deployment's first image. */
export function imageTag(deployment: KubeObject): string {
  const [image] = fieldsAt(deployment, ["spec", "template", "spec", "containers"], "image");
  return tagOfImage(image?.text ?? "");
}

export function runningOperatorVersion(garden: KubeObject | undefined): Version | undefined {
  return garden && parseVersion(fieldAt(garden, gardenPaths.runningVersion)?.text ?? "");
}

/**
 * The operator makes the first two checks itself, but only once it has replaced the old one, and then it crashes. For a
 * Garden that has lost its status it makes none, and only the image of the running `operator` tells the version.
 */
export function upgradeProblems(live: KubeObject | undefined, wanted: Version, operator?: KubeObject): Problem[] {
  const running = runningOperatorVersion(live) ?? (live && operator && releaseOfTag(imageTag(operator)));
  if (!running) return [];
  const path = versionField;
  if (compareVersions(wanted, running) < 0) {
    const message = `the Garden is at ${running.text}, and cannot go back to the older ${wanted.text}`;
    return [{ code: "gardener-downgrade", path, message, fix: `Set gardenerVersion to ${running.text} or later.` }];
  }
  if (wanted.major !== running.major || wanted.minor > running.minor + 1) {
    const message = `the Garden is at ${running.text}, and ${wanted.text} skips a minor version`;
    const fix = `Upgrade to ${running.major}.${running.minor + 1} first, then one minor with each \`pulumi up\`.`;
    return [{ code: "gardener-minor-skipped", path, message, fix }];
  }
  if (wanted.minor === running.minor || valueAt(live, ["status", "lastOperation", "state"]) === "Succeeded") return [];
  const message = `the last reconcile at ${running.text} has not succeeded, so that release's own migrations may be undone`;
  const fix = `Let the Garden become ready at ${majorMinor(running)} first.`;
  return [{ code: "gardener-upgrade-unfinished", severity: "warning", path, message, fix }];
}

export function imageTagProblems(tag: string, wanted: string, path: Problem["path"]): Problem[] {
  const fix = `Use the tag v${wanted}, or that image's digest.`;
  if (tag === "latest" || tag === "") {
    const message = "the operator's image tag is latest, so any restart could bring another version";
    return [{ code: "operator-image-latest", path, message, fix }];
  }
  const release = releaseOfTag(tag);
  if (!release || release.text === releaseOfTag(wanted)?.text) return [];
  const message = `the operator's image is ${tag}, but gardenerVersion is ${wanted}`;
  return [{ code: "operator-image-version", path, message, fix }];
}

/** `what` names the cluster, and `path` is where its version stands. */
export function kubernetesProblems(what: string, text: string, gardener: Version, path: Problem["path"]): Problem[] {
  const supported = supportedKubernetes(gardener.minor);
  if (!supported) {
    const message = `which Kubernetes versions Gardener ${gardener.text} supports is not known`;
    const fix = `Check in its release notes that ${what} may run ${text}.`;
    return [{ code: "kubernetes-support-unknown", severity: "warning", path, message, fix }];
  }
  const { oldest, newest } = supported;
  const version = parseVersion(text);
  if (version?.major === 1 && version.minor >= oldest && version.minor <= newest) return [];
  const message = `Gardener ${gardener.text} does not support Kubernetes ${text}, which ${what} would run`;
  const fix = `Bring ${what} to a version from 1.${oldest} to 1.${newest}, under a Gardener that supports both.`;
  return [{ code: "kubernetes-unsupported", path, message, fix }];
}

/** Both the gardenlets that the landscape file names and those that run: the operator is upgraded before either. */
export function gardenletProblems(seeds: readonly Seed[], running: readonly Sighting[], operator: Version): Problem[] {
  const declared = seeds.flatMap(({ cluster, gardenerVersion }, index) => {
    const gardenlet = parseVersion(gardenerVersion ?? "");
    const path = ["seeds", index, "gardenerVersion"];
    return gardenlet ? skew(`the gardenlet of ${cluster} is set to`, gardenlet, operator, path) : [];
  });
  const live = running.flatMap(({ cluster, deployment }) => {
    const gardenlet = releaseOfTag(imageTag(deployment));
    return gardenlet ? skew(`the gardenlet in ${cluster} runs`, gardenlet, operator, versionField) : [];
  });
  return [...declared, ...live];
}

function skew(who: string, gardenlet: Version, operator: Version, path: Problem["path"]): Problem[] {
  if (compareVersions({ ...gardenlet, prerelease: "" }, { ...operator, prerelease: "" }) > 0) {
    const message = `${who} ${gardenlet.text}, which is newer than the operator's ${operator.text}`;
    return [{ code: "gardenlet-newer", path, message, fix: "Upgrade the operator first, and the gardenlets after." }];
  }
  if (operator.minor - gardenlet.minor <= 2) return [];
  const message = `${who} ${gardenlet.text}, more than two minors behind the operator's ${operator.text}`;
  const fix = `Upgrade this gardenlet to ${operator.major}.${operator.minor - 2} or later before the operator.`;
  return [{ code: "gardenlet-too-old", path, message, fix }];
}
