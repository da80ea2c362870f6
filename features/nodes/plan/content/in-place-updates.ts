import { isInPlace, type Rotation } from "../../../../objects/shoot";
import type { Node } from "./node";
import type { OscSpec } from "./osc-spec";

/** What the agent compares to decide on an update in place. Undefined for a pool that rolls. */
export function inPlaceUpdates(node: Node): OscSpec["inPlaceUpdates"] {
  const { shoot, pool, behaviour, kubernetes } = node;
  if (!isInPlace(pool) || !behaviour.has("inPlaceUpdates")) return undefined;
  const rotation = shoot.status?.credentials?.rotation;
  const certificateAuthorities = rotationOf(node, rotation?.certificateAuthorities);
  const serviceAccountKey = rotationOf(node, rotation?.serviceAccountKey);
  const rotated = certificateAuthorities.lastInitiationTime ?? serviceAccountKey.lastInitiationTime;
  return {
    kubelet: kubernetes.text,
    operatingSystemVersion: pool.machine.image?.version ?? "",
    ...(rotated && { credentialsRotation: { certificateAuthorities, serviceAccountKey } }),
  };
}

/** A pool whose rollout is pending stays at the rotation before. */
function rotationOf({ pool, layout }: Node, rotation: Rotation | undefined): { lastInitiationTime?: string } {
  const pending = rotation?.pendingWorkersRollouts?.find(({ name }) => name === pool.name);
  const time = ((layout.has("inPlacePendingRollouts") && pending) || rotation)?.lastInitiationTime;
  return time ? { lastInitiationTime: new Date(time).toISOString().replace(/\.\d+Z$/, "Z") } : {};
}
