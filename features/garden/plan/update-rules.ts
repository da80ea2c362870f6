import { type FieldPath, pathText } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { compareVersions, parseVersion } from "../../../gardener/version";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { fieldAt, fieldsAt, gardenPaths } from "./garden-facts";

/**
 * What may not change in a Garden that exists. The operator's webhook enforces most of it, but only after the operator
 * has been upgraded, and not at all while it is not installed.
 */
export function updateProblems(wanted: KubeObject, live: KubeObject): Problem[] {
  return [...immutable(wanted, live), ...oneWay(wanted, live), ...ranges(wanted, live), ...kubernetes(wanted, live)];
}

function changed(path: FieldPath, before: string | undefined, after: string | undefined): Problem[] {
  if (before === after) return [];
  const message = `${pathText(path)} cannot change, from ${before ?? "unset"} to ${after ?? "unset"}`;
  const fix = before === undefined ? "Remove it." : `Set it back to ${before}.`;
  return [{ code: "garden-field-immutable", path, message, fix }];
}

function firstDomain(garden: KubeObject, path: FieldPath): string | undefined {
  return fieldsAt(garden, path, "name")[0]?.text;
}

function immutable(wanted: KubeObject, live: KubeObject): Problem[] {
  const { backup, discoveryServer, clusterIdentity, domains, ingressDomains } = gardenPaths;
  const inBoth = (path: FieldPath): boolean => [wanted, live].every((garden) => valueAt(garden, path) !== undefined);
  const onceSet = [clusterIdentity, ...(inBoth(backup) ? ["provider", "region"].map((key) => [...backup, key]) : [])];
  // Without a name the operator has made a bucket of its own, so not even a first name is allowed.
  const bucket = inBoth(backup) ? [[...backup, "bucketName"]] : [];
  const fields = [...onceSet.filter((path) => fieldAt(live, path)), ...bucket];
  const discovery = [...discoveryServer, "domain", "name"];
  const discoveryDomain = (garden: KubeObject): string =>
    fieldAt(garden, discovery)?.text ?? `discovery.${firstDomain(live, ingressDomains)}`;
  return [
    ...fields.flatMap((path) => changed(path, fieldAt(live, path)?.text, fieldAt(wanted, path)?.text)),
    ...[domains, ingressDomains]
      .filter((path) => firstDomain(live, path))
      .flatMap((path) => changed([...path, 0, "name"], firstDomain(live, path), firstDomain(wanted, path))),
    ...(inBoth(discoveryServer) ? changed(discovery, discoveryDomain(live), discoveryDomain(wanted)) : []),
  ];
}

function oneWay(wanted: KubeObject, live: KubeObject): Problem[] {
  return [gardenPaths.backup, gardenPaths.highAvailability, gardenPaths.discoveryServer]
    .filter((path) => valueAt(live, path) !== undefined && valueAt(wanted, path) === undefined)
    .map((path) => ({
      code: "garden-setting-removed",
      path,
      message: `${pathText(path)} is on in the live Garden, and cannot be turned off`,
      fix: "Put it back into the manifest. A key with nothing below it counts as absent: write {}.",
    }));
}

function ranges(wanted: KubeObject, live: KubeObject): Problem[] {
  return [gardenPaths.nodes, gardenPaths.pods, gardenPaths.services, gardenPaths.virtualServices].flatMap((path) => {
    const before = fieldsAt(live, path).map(({ text }) => text);
    const after = fieldsAt(wanted, path).map(({ text }) => text);
    if (before.every((range, index) => range === after[index])) return [];
    const message = `${pathText(path)} can only grow, but goes from [${before.join(", ")}] to [${after.join(", ")}]`;
    return [{ code: "garden-field-immutable", path, message, fix: "Keep the ranges in use, and add new ones after." }];
  });
}

function kubernetes(wanted: KubeObject, live: KubeObject): Problem[] {
  const path = gardenPaths.kubernetesVersion;
  const [before, after] = [live, wanted].map((garden) => parseVersion(fieldAt(garden, path)?.text ?? ""));
  if (!before || !after) return [];
  const message = `the virtual garden cannot go from Kubernetes ${before.text} to ${after.text}`;
  if (compareVersions(after, before) < 0) {
    return [{ code: "kubernetes-downgrade", path, message, fix: `Use ${before.text} or later.` }];
  }
  if (after.minor <= before.minor + 1) return [];
  return [{ code: "kubernetes-minor-skipped", path, message, fix: `Go to 1.${before.minor + 1} first.` }];
}

/** Whether the manifest can be written at all, given the Gardens that the cluster has. */
export function identityProblems(wanted: KubeObject, gardens: readonly KubeObject[]): Problem[] {
  const path = ["metadata", "name"];
  return gardens.flatMap(({ metadata: { name, deletionTimestamp } }): Problem[] => {
    if (name !== wanted.metadata.name) {
      const message = `the cluster already has the Garden ${name}, and can have one only`;
      return [{ code: "second-garden", path, message, fix: `Name it ${name}: a Garden cannot be renamed.` }];
    }
    if (!deletionTimestamp) return [];
    const message = `the Garden has been in deletion since ${deletionTimestamp}, and its backup bucket will go with it`;
    const fix = "If that was not meant, stop the operator at once, and save the bucket and the Secrets of garden.";
    return [{ code: "garden-deleting", path, message, fix }];
  });
}
