import { unitText } from "../formats";
import type { Node } from "../node";
import { KUBELET_DIR } from "../paths";
import { NOTHING, type Piece } from "../piece";

/** The labels and file systems are those with which Gardener's agent or executor formats the volume. */
const KUBELET_ONLY = {
  name: "var-lib-kubelet.mount",
  mount: [
    "What=/dev/disk/by-label/KUBEDEV",
    `Where=${KUBELET_DIR}`,
    "Type=ext4",
    "Options=defaults,prjquota,errors=remount-ro",
  ],
};
const ALL_OF_VAR_LIB = {
  name: "var-lib.mount",
  mount: ["What=/dev/disk/by-label/kubeletdev", "Where=/var/lib", "Type=xfs", "Options=defaults"],
};

export function dataVolume({ pool, layout }: Node): Piece {
  if (pool.kubeletDataVolumeName === undefined) return NOTHING;
  const { name, mount } = layout.has("kubeletDirectoryMount") ? KUBELET_ONLY : ALL_OF_VAR_LIB;
  const content = unitText({
    Unit: ["Description=The kubelet's data volume", "Before=kubelet.service"],
    Mount: mount,
    Install: ["WantedBy=local-fs.target"],
  });
  return { units: [{ name, content }], files: [] };
}
