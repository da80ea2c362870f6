import type { Workload } from "../../../objects/workload";
import { annotations } from "./names";

type AnnotationName = keyof typeof annotations;

export function annotationOf({ metadata }: Workload, name: AnnotationName): string | undefined {
  return metadata.annotations?.[annotations[name]] || undefined;
}

export function templateAnnotationOf({ spec }: Workload, name: AnnotationName): string | undefined {
  return spec?.template?.metadata?.annotations?.[annotations[name]] || undefined;
}

export function isMarkedHung({ metadata }: Workload): boolean {
  return metadata.annotations?.[annotations.hung] !== undefined;
}

export function workloadName({ kind, metadata }: Workload): string {
  return `${kind} ${metadata.name}`;
}

/** The OVN image: that of the `ovnkube-*` container. Sidecars such as kube-rbac-proxy have their own. */
export function ovnImageOf({ spec }: Workload): string | undefined {
  const all = spec?.template?.spec?.containers ?? [];
  const main = all.find(({ name }) => name.startsWith("ovnkube"));
  return (main ?? all.find(({ name }) => !name.startsWith("kube-rbac-proxy")))?.image;
}
