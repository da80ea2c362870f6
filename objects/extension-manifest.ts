import type { Location } from "../findings/finding";
import { releaseOfTag, tagOfImage } from "../gardener/image-tag";
import { PROVIDERS } from "../gardener/providers/table";
import type { Version } from "../gardener/version";
import { textAt, valueAt } from "../input/document";

/** The operator's Extension or a ControllerDeployment that installs a provider extension. */
export interface ExtensionManifest {
  /** Its kind and name. */
  readonly subject: string;
  readonly type: string;
  /** Undefined where it names only a digest, a tag such as `latest`, or nothing. */
  readonly release: Version | undefined;
  readonly location: Location | undefined;
}

/** Where each kind keeps its chart and values. */
const PLACES = new Map([
  ["operator.gardener.cloud/Extension", [["spec", "deployment", "extension"]]],
  ["core.gardener.cloud/ControllerDeployment", [["helm"], ["providerConfig"]]],
]);

/** Undefined for any other object, and for an extension that makes no machines. Their other fields are not ours. */
export function extensionManifestOf(object: unknown, location?: Location): ExtensionManifest | undefined {
  const [kind, name] = [textAt(object, "kind"), textAt(object, "metadata", "name")];
  const places = PLACES.get(`${textAt(object, "apiVersion")?.split("/")[0]}/${kind}`);
  if (!places) return undefined;
  const deployment = places.map((path) => valueAt(object, path)).find(Boolean);
  const chart = valueAt(deployment, ["ociRepository"]) ?? valueAt(deployment, ["helm", "ociRepository"]);
  const resources = valueAt(object, ["spec", "resources"]);
  const type = Array.isArray(resources)
    ? textAt(
        resources.find((resource) => textAt(resource, "kind") === "Worker"),
        "type",
      )
    : (typeInName(textAt(chart, "ref") ?? textAt(chart, "repository")) ?? typeInName(name));
  if (type === undefined) return undefined;
  // The values choose the image that runs, and a chart's own default is its tag.
  const image = valueAt(deployment, ["values", "image"]);
  const address = typeof image === "string" ? image : textAt(image, "ref");
  const tags = [textAt(image, "tag"), address && tagOfImage(address), textAt(chart, "tag")];
  const [release] = [...tags, tagOfImage(textAt(chart, "ref") ?? "")].flatMap((tag) => releaseOfTag(tag ?? "") ?? []);
  return { subject: `${kind} ${name ?? "(no name)"}`, type, release, location };
}

/** A ControllerDeployment does not say what it installs, but it and its chart are named `provider-TYPE`. */
function typeInName(name: string | undefined): string | undefined {
  const [, rest] = /(?:^|\/)(?:(?:gardener-)?extension-)?provider-([a-z\d-]+)(?:[.:@][^/]*)?$/.exec(name ?? "") ?? [];
  return [...PROVIDERS.keys()].find((type) => type === name || rest?.startsWith(`${type}-`)) ?? rest;
}
