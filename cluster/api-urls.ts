import type { ObjectRef } from "../objects/kube-object";
import type { Kind } from "./kinds";
import type { ListQuery } from "./object-source";

export function groupVersionUrl(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
}

function collectionPath({ apiVersion, plural }: Kind, namespace: string | undefined): string {
  return `${groupVersionUrl(apiVersion)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ""}/${plural}`;
}

export function objectUrl(kind: Kind, { namespace, name }: ObjectRef): string {
  return `${collectionPath(kind, namespace)}/${encodeURIComponent(name)}`;
}

export function collectionUrl(
  kind: Kind,
  { namespace, labels, name }: ListQuery,
  extra: Record<string, string>,
): string {
  const parameters = new URLSearchParams(extra);
  const selectors = labelSelectors(labels);
  if (selectors.length > 0) parameters.set("labelSelector", selectors.join(","));
  if (name) parameters.set("fieldSelector", `metadata.name=${name}`);
  return `${collectionPath(kind, namespace)}?${parameters}`;
}

export function withQuery(url: string, more: Record<string, string>): string {
  const [path, query] = url.split("?");
  return `${path}?${[new URLSearchParams(more), query].filter(Boolean).join("&")}`;
}

export function labelSelectors(labels: ListQuery["labels"]): string[] {
  return Object.entries(labels ?? {}).map(([key, value]) => (value === true ? key : `${key}=${value}`));
}
