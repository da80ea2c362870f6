import type { Finding } from "../../../findings/finding";
import { located, type Problem } from "../../../findings/problem";
import { objectLabel } from "../../../objects/kube-object";
import type { WantedObject } from "./garden-objects";

export function inManifest({ object, document }: WantedObject, problems: readonly Problem[]): Finding[] {
  return located(objectLabel(object), (path) => document.locate(path), problems);
}
