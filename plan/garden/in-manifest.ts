import type { Finding } from "../../config/finding";
import type { WantedObject } from "../../config/garden-objects";
import { objectLabel } from "../../config/kube-object";
import { located, type Problem } from "../../config/problem";

export function inManifest({ object, document }: WantedObject, problems: readonly Problem[]): Finding[] {
  return located(objectLabel(object), (path) => document.locate(path), problems);
}
