import { pathText } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { valueAt } from "../../../input/document";
import { cidrsOverlap, parseCidr } from "../../../objects/cidr";
import type { KubeObject } from "../../../objects/kube-object";
import { type Field, fieldAt, fieldsAt, gardenPaths } from "./garden-facts";

/** The rules between a Garden's fields, which its CRD cannot express. */
export function manifestProblems(garden: KubeObject): Problem[] {
  return [...networks(garden), ...domainProviders(garden), ...annotationProblems(garden)];
}

function networks(garden: KubeObject): Problem[] {
  const lists = [gardenPaths.nodes, gardenPaths.pods, gardenPaths.services, gardenPaths.virtualServices];
  const ranges = lists.flatMap((list) => fieldsAt(garden, list).map((field) => ({ ...field, list })));
  return ranges.flatMap(({ text, path, list }, index): Problem[] => {
    const cidr = parseCidr(text);
    if (!cidr) {
      const message = `${pathText(path)} is ${JSON.stringify(text)}, which is not a CIDR`;
      return [{ code: "garden-cidr-invalid", path, message, fix: "Write a range such as 10.1.0.0/16 or fd01::/48." }];
    }
    return ranges
      .slice(0, index)
      .filter((other) => other.list !== list && [parseCidr(other.text)].some((it) => it && cidrsOverlap(it, cidr)))
      .map((other) => ({
        code: "garden-cidr-overlap",
        path,
        message: `${pathText(path)} (${text}) overlaps ${pathText(other.path)} (${other.text})`,
        fix: "Give nodes, pods, services and the virtual garden's services ranges that are apart.",
      }));
  });
}

function domainProviders(garden: KubeObject): Problem[] {
  if (valueAt(garden, ["spec", "dns"]) === undefined) return [];
  const names = fieldsAt(garden, gardenPaths.dnsProviders, "name").map(({ text }) => text);
  return [gardenPaths.domains, gardenPaths.ingressDomains]
    .flatMap((list) => fieldsAt(garden, list, "name"))
    .flatMap(({ text, path: namePath }) => {
      const path = [...namePath.slice(0, -1), "provider"];
      const provider = fieldAt(garden, path)?.text;
      if (provider !== undefined && names.includes(provider)) return [];
      const message = `the domain ${text} names ${provider ? `the unknown DNS provider ${provider}` : "no DNS provider"}`;
      const fix = `Set its provider to the name, not the type, of one in spec.dns.providers: ${names.join(", ")}.`;
      return [{ code: "garden-dns-provider-unknown", path, message, fix }];
    });
}

const oneTimeAnnotations = {
  "gardener.cloud/operation": "the operator removes it, so every `pulumi up` would start that operation again",
  "confirmation.gardener.cloud/deletion": "it would lift the guard against deletion for good",
};

export function annotationProblems({ metadata }: KubeObject): Problem[] {
  return Object.entries(oneTimeAnnotations)
    .filter(([key]) => metadata.annotations?.[key] !== undefined)
    .map(([key, why]) => ({
      code: "garden-annotation",
      path: ["metadata", "annotations", key],
      message: `the annotation ${key} cannot stand in a manifest: ${why}`,
      fix: "Remove it, and set it with kubectl annotate when it is needed.",
    }));
}

/** The Secrets without which the operator cannot set up backup and DNS. */
export function neededSecrets(garden: KubeObject): Field[] {
  const backup = fieldAt(garden, [...gardenPaths.backup, "secretRef", "name"]);
  return [...(backup ? [backup] : []), ...fieldsAt(garden, gardenPaths.dnsProviders, "secretRef", "name")];
}
