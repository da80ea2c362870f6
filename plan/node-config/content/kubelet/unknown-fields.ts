import { type FieldPath, isMapping, valueAt } from "../../../../config/document";
import type { Finding } from "../../../../config/finding";
import { KUBELET_BLOCKS, kubeletSchema } from "../../../../config/kubelet";
import type { ShootManifest } from "../../../../config/manifests";
import { nearestName } from "../../../../config/nearest-name";
import { poolsOf } from "../../../../config/shoot";
import { poolPath } from "../../../rolls/manifest-findings";
import { type Problem, toFinding } from "../problem";

/** No Gardener API server sees an owned shoot's manifest. The file is read as written, since parsing drops some fields. */
export function unknownKubeletFields(manifest: ShootManifest): Finding[] {
  const owners = [["spec"], ...poolsOf(manifest.shoot).map((_, index) => poolPath(index))];
  const check = (path: FieldPath, known: readonly string[]): Problem[] => {
    const block = valueAt(manifest.document.value, path);
    const strangers = Object.keys(isMapping(block) ? block : {}).filter((key) => !known.includes(key));
    return strangers.map((key) => unknownField([...path, key], nearestName(key, known)));
  };
  return owners
    .map((owner) => [...owner, "kubernetes", "kubelet"])
    .flatMap((kubelet) => [
      ...check(kubelet, Object.keys(kubeletSchema.shape)),
      ...Object.entries(KUBELET_BLOCKS).flatMap(([name, known]) => check([...kubelet, name], known)),
    ])
    .map((problem) => toFinding(manifest, problem));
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
