import type { KubeObject } from "../../../objects/kube-object";
import { type Manager, managersOf } from "./field-owners";
import { MANIFEST, markOf } from "./marks";

interface Controller {
  readonly product: string;
  readonly managers: RegExp;
  /** The object of the controller's that the labels or annotations point to. */
  readonly source: (marks: Readonly<Record<string, string>>) => string | undefined;
}

const flux =
  (group: string, kind: string): Controller["source"] =>
  ({ [`${group}.toolkit.fluxcd.io/name`]: name, [`${group}.toolkit.fluxcd.io/namespace`]: namespace }) =>
    name && `${kind} ${namespace ? `${namespace}/` : ""}${name}`;

const CONTROLLERS: readonly Controller[] = [
  { product: "Flux", managers: /^kustomize-controller$/, source: flux("kustomize", "Kustomization") },
  { product: "Flux", managers: /^helm-controller$/, source: flux("helm", "HelmRelease") },
  {
    product: "Argo CD",
    managers: /^argocd/,
    source: ({ "argocd.argoproj.io/tracking-id": id, "argocd.argoproj.io/instance": instance = id?.split(":")[0] }) =>
      instance && `Application ${instance}`,
  },
];

export function isGitOps({ manager, subresource }: Manager): boolean {
  return !subresource && CONTROLLERS.some(({ managers }) => managers.test(manager));
}

export interface GitOps {
  /** Such as `Flux (Kustomization flux-system/fleet, as kustomize-controller)`. */
  readonly name: string;
  /** Adoption removes its entry from `managedFields`, so one on an adopted object shows that it has written since. */
  readonly cameBack: boolean;
  readonly lastWrite: string | undefined;
}

/** Labels outlast the controller that set them, so they count only until the object is adopted. */
export function gitOpsOf(stored: KubeObject): GitOps | undefined {
  const marks = { ...stored.metadata.labels, ...stored.metadata.annotations };
  const isAdopted = markOf(stored, MANIFEST) !== undefined;
  const writers = managersOf(stored).filter(isGitOps);
  const [found] = CONTROLLERS.flatMap(({ product, managers, source }) => {
    const writer = writers.find(({ manager }) => managers.test(manager));
    if (!writer && (isAdopted || !source(marks))) return [];
    const details = [source(marks), writer && `as ${writer.manager}`].filter(Boolean).join(", ");
    return [{ name: `${product} (${details})`, cameBack: isAdopted, lastWrite: writer?.time }];
  });
  return found;
}
