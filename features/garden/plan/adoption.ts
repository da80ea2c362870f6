import { error, type Finding } from "../../../findings/finding";
import { type KubeObject, type ObjectRef, objectLabel } from "../../../objects/kube-object";
import { fieldAt, fieldsAt } from "./garden-facts";
import type { HelmRelease, Installation } from "./live-garden";

/** Keeps the name that Helm rendered with, since upstream's chart puts it into the pods' labels. */
export const releaseAnnotation = "shootwright/release-name";

function fieldManagersOf(object: KubeObject): string[] {
  return fieldsAt(object, ["metadata", "managedFields"], "manager").map(({ text }) => text);
}

/** The tool that would undo our writes, and the label or annotation that tells of it. */
export function gitOpsManager(object: KubeObject): { tool: "Flux" | "Argo CD"; mark: string } | undefined {
  const keys = Object.keys({ ...object.metadata.labels, ...object.metadata.annotations });
  const flux = keys.find((key) => /^(helm|kustomize)\.toolkit\.fluxcd\.io\/name$/.test(key));
  if (flux) return { tool: "Flux", mark: flux };
  // Argo CD's older way of tracking is a label that many charts set themselves.
  const byLabel = fieldManagersOf(object).some((name) => name.startsWith("argocd")) && "app.kubernetes.io/instance";
  const argo = keys.find((key) => /^argocd\.argoproj\.io\/(tracking-id|instance)$/.test(key) || key === byLabel);
  return argo ? { tool: "Argo CD", mark: argo } : undefined;
}

export function helmReleaseOf({ metadata }: KubeObject): Required<ObjectRef> | undefined {
  const name = metadata.annotations?.["meta.helm.sh/release-name"];
  return name ? { name, namespace: metadata.annotations?.["meta.helm.sh/release-namespace"] ?? "garden" } : undefined;
}

export function liveReleaseName(operator: KubeObject | undefined): string | undefined {
  if (!operator) return undefined;
  const podLabel = fieldAt(operator, ["spec", "template", "metadata", "labels", "release"]);
  return helmReleaseOf(operator)?.name ?? operator.metadata.annotations?.[releaseAnnotation] ?? podLabel?.text;
}

/** The live objects that tell who has installed what the stack is about to write. */
export function claimedObjects(live: Installation, extensionNames: readonly string[]): KubeObject[] {
  const extensions = live.extensions.filter(({ metadata }) => extensionNames.includes(metadata.name));
  return [...(live.operator ? [live.operator] : []), ...live.crds, ...live.gardens, ...extensions];
}

/**
 * The objects whose fields pass from Helm to the stack, which then drops those that it does not name. It names only the
 * namespace, and a Secret's other keys may have no copy left once the release's record has gone.
 */
export function releasedObjects(releases: readonly HelmRelease[]): HelmRelease["objects"] {
  return releases.flatMap(({ objects }) => objects).filter(({ kind }) => kind !== "Namespace" && kind !== "Secret");
}

export function gitOpsFindings(objects: readonly KubeObject[]): Finding[] {
  return objects.flatMap((object) => {
    const manager = gitOpsManager(object);
    if (!manager) return [];
    const { tool, mark } = manager;
    const how =
      tool === "Flux"
        ? "Suspend its HelmRelease or Kustomization and only then delete that, so that Flux removes nothing"
        : "Delete its Application with --cascade=false";
    const message = `${tool} manages it, and would undo the stack's writes`;
    return error("garden-gitops-managed", objectLabel(object), message, `${how}; then take ${mark} off this object.`);
  });
}
