import type { Problem } from "../../../findings/problem";
import type { Version } from "../../../gardener/version";
import { hasTrait } from "../../../gardener/version-table";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { describeDrift, differingFields, extraFields, isOurGardenObject } from "./drift";
import { type Field, fieldAt, fieldsAt, gardenPaths } from "./garden-facts";

/** Extensions for these kinds shape machines, so a new release of one can give them new hashes. */
const nodeKinds = ["Worker", "OperatingSystemConfig", "ContainerRuntime"];

function resourcesOf(extension: KubeObject): { kind: unknown; type: unknown; primary: boolean }[] {
  const resources = valueAt(extension, ["spec", "resources"]);
  if (!Array.isArray(resources)) return [];
  return resources.map((each) => ({
    kind: valueAt(each, ["kind"]),
    type: valueAt(each, ["type"]),
    primary: valueAt(each, ["primary"]) !== false,
  }));
}

function neededResources(garden: KubeObject, version: Version): (Field & { kind: string })[] {
  const backup = fieldAt(garden, [...gardenPaths.backup, "provider"]);
  const backupKinds = hasTrait(version, "gardenBackupEntry") ? ["BackupBucket", "BackupEntry"] : ["BackupBucket"];
  return [
    ...(backup ? backupKinds.map((kind) => ({ ...backup, kind })) : []),
    ...fieldsAt(garden, gardenPaths.dnsProviders, "type").map((field) => ({ ...field, kind: "DNSRecord" })),
    ...fieldsAt(garden, gardenPaths.extensions, "type").map((field) => ({ ...field, kind: "Extension" })),
  ];
}

/** `extensions` are those that the cluster will have after the run. */
export function missingExtensions(garden: KubeObject, extensions: readonly KubeObject[], version: Version): Problem[] {
  const offered = extensions.flatMap(resourcesOf);
  const offers = (kind: string, type: string): boolean =>
    offered.some((each) => each.kind === kind && String(each.type).toLowerCase() === type.toLowerCase());
  return neededResources(garden, version)
    .filter(({ kind, text }) => !offers(kind, text))
    .map(({ kind, text, path }) => ({
      code: "extension-missing",
      path,
      message: `no Extension offers ${kind} of type ${text}, so the operator would wait for one for ever`,
      fix: `List an Extension with {kind: ${kind}, type: ${text}} in spec.resources under garden.extensions.`,
    }));
}

/** An Extension that is taken over loses what its manifest lacks. No webhook fills in a chart or its values. */
function adoptionChanges(wanted: KubeObject, live: KubeObject): string[] {
  const dropped = ["helm", "values"].flatMap((key) => {
    const path = ["spec", "deployment", "extension", key];
    return valueAt(live, path) === undefined ? [] : extraFields(valueAt(wanted, path), valueAt(live, path), path);
  });
  return [...differingFields(wanted.spec, live.spec), ...dropped];
}

export function changedPrimaries(wanted: KubeObject, live: KubeObject | undefined): Problem[] {
  const before = live ? resourcesOf(live) : [];
  return resourcesOf(wanted).flatMap(({ kind, type, primary }, index) => {
    if (!before.some((each) => each.kind === kind && each.type === type && each.primary !== primary)) return [];
    const message = `primary of its ${kind} of type ${type} cannot change, from ${!primary} to ${primary}`;
    const path = ["spec", "resources", index, "primary"];
    return [{ code: "garden-field-immutable", path, message, fix: `Set it back to ${!primary}.` }];
  });
}

export function changedExtension(wanted: KubeObject, live: KubeObject | undefined): Problem[] {
  if (!live) return [];
  const changes = isOurGardenObject(live) ? describeDrift(wanted, live) : adoptionChanges(wanted, live)[0];
  const shapesNodes = [wanted, live].flatMap(resourcesOf).some(({ kind }) => nodeKinds.includes(String(kind)));
  if (changes === undefined || !(shapesNodes || wanted.metadata.name.startsWith("provider-"))) return [];
  return [
    {
      code: "extension-may-roll",
      severity: "warning",
      path: ["spec"],
      message: "it changes, which can roll the worker pools of every shoot that uses it; the forecast cannot see that",
      fix: "Read the extension's release notes for changes to machine classes and user data before you go on.",
    },
  ];
}
