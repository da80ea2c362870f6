import { isMapping, valueAt } from "../../config/document";
import type { FieldPath } from "../../config/field-path";
import { KUBELET_BLOCKS, kubeletSchema } from "../../config/kubelet";
import { nearestName } from "../../config/nearest-name";
import type { Problem } from "../../config/problem";
import { poolsOf } from "../../config/shoot";
import type { Manifest } from "./inputs";
import { poolPath } from "./manifest-findings";

/** A misspelt field reads like a removed one, which may roll the pool. Parsing drops some, so the file is read as written. */
export function unknownKubeletFields({ shoot, document }: Manifest): Problem[] {
  const owners = [["spec"], ...poolsOf(shoot).map((_, index) => poolPath(index))];
  const check = (path: FieldPath, known: readonly string[]): Problem[] => {
    const block = valueAt(document?.value ?? shoot, path);
    const strangers = Object.keys(isMapping(block) ? block : {}).filter((key) => !known.includes(key));
    return strangers.map((key) => unknownField([...path, key], nearestName(key, known)));
  };
  return owners
    .map((owner) => [...owner, "kubernetes", "kubelet"])
    .flatMap((kubelet) => [
      ...check(kubelet, Object.keys(kubeletSchema.shape)),
      ...Object.entries(KUBELET_BLOCKS).flatMap(([name, known]) => check([...kubelet, name], known)),
    ]);
}

/** A field that is like no other may be a later Gardener's. */
function unknownField(path: FieldPath, nearest: string | undefined): Problem {
  return {
    code: "kubelet-field-unknown",
    severity: nearest ? "error" : "warning",
    path,
    message: "is not a kubelet setting of Gardener, so no node gets it",
    fix: nearest ? `Did you mean ${nearest}?` : "Remove it, or check its indentation.",
  };
}
