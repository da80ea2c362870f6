// The lists that KeyV2, WorkerPoolHashV1 and CalculateWorkerPoolHashForInPlaceUpdate hash, Gardener 1.47 to 1.149.
import { addQuantities, formatQuantity, quantity } from "./quantity";
import type { Version } from "./version";
import { atLeast, majorMinor } from "./version";
import type { Behaviour } from "./version-table";

const RESOURCES = ["cpu", "memory", "pid", "ephemeralStorage"] as const;
const EVICTION_SIGNALS = [
  "imageFSAvailable",
  "imageFSInodesFree",
  "memoryAvailable",
  "nodeFSAvailable",
  "nodeFSInodesFree",
] as const;

type Texts<Keys extends readonly string[]> = Readonly<Partial<Record<Keys[number], string | undefined>>>;
export type Reservation = Texts<typeof RESOURCES>;

/** Stands for the time of a rotation that gardenlet has yet to start, and will take from its own clock. */
export const FUTURE_TIME = "when the rotation starts";

/** Everything of one pool that Gardener itself hashes. Quantities are in stored text, and times in Go's. */
export interface HashInputs {
  readonly name: string;
  readonly inPlace: boolean;
  readonly kubernetes: Version;
  readonly machineType: string;
  readonly imageName: string | undefined;
  readonly imageVersion: string | undefined;
  readonly volumeSize: string | undefined;
  readonly volumeType: string | undefined;
  readonly cri: string | undefined;
  readonly caRotation: string | undefined;
  readonly serviceAccountRotation: string | undefined;
  readonly nodeLocalDns: boolean;
  readonly ipvs: boolean;
  readonly kubeReserved: Reservation | undefined;
  readonly systemReserved: Reservation | undefined;
  readonly evictionHard: Texts<typeof EVICTION_SIGNALS> | undefined;
  readonly cpuManagerPolicy: string | undefined;
}

export type Input =
  | "kubernetes"
  | "machineType"
  | "image"
  | "volumeSize"
  | "volumeType"
  | "cri"
  | "caRotation"
  | "serviceAccountRotation"
  | "nodeLocalDns"
  | "reservation"
  | "evictionHard"
  | "cpuManagerPolicy";

/** The text that each input adds to a hash, in hash order. An undefined one adds nothing, and an empty one counts. */
export type Elements = Readonly<Partial<Record<Input, string | undefined>>>;

export function textsOf(elements: Elements): string[] {
  return Object.values(elements).filter((text) => text !== undefined);
}

export function keyElements2(inputs: HashInputs, behaviour: Behaviour): Elements {
  if (!inputs.inPlace) return Object.assign(classElements1(inputs, behaviour), kubeletElements(inputs, behaviour));
  const { machineType, imageName, volumeSize, volumeType, cri } = inputs;
  return { machineType, image: imageName, volumeSize, volumeType, cri, nodeLocalDns: nodeLocalDns(inputs, behaviour) };
}

/** Without the provider's part. The version 1 key is not among them. */
export function classElements1(inputs: HashInputs, behaviour: Behaviour): Elements {
  const { machineType, imageName, imageVersion = "", volumeSize, volumeType, caRotation } = inputs;
  return {
    kubernetes: majorMinor(inputs.kubernetes),
    machineType,
    image: imageName === undefined ? undefined : imageName + imageVersion,
    volumeSize,
    volumeType,
    cri: hashedCri(inputs, behaviour),
    caRotation,
    serviceAccountRotation: behaviour.has("classHashesServiceAccountRotation")
      ? inputs.serviceAccountRotation
      : undefined,
    nodeLocalDns: nodeLocalDns(inputs, behaviour),
  };
}

/** A change to these drains the nodes of an in-place pool. */
export function inPlaceElements(inputs: HashInputs, behaviour: Behaviour): Elements {
  const { kubernetes, imageVersion = "", caRotation, serviceAccountRotation } = inputs;
  return {
    kubernetes: majorMinor(kubernetes),
    image: imageVersion,
    caRotation,
    serviceAccountRotation,
    ...kubeletElements(inputs, behaviour),
  };
}

export function hashedCri({ cri }: HashInputs, behaviour: Behaviour): string | undefined {
  return cri === "docker" && behaviour.has("dockerUnhashed") ? undefined : cri;
}

function nodeLocalDns(inputs: HashInputs, behaviour: Behaviour): string | undefined {
  if (!inputs.nodeLocalDns || !behaviour.has("classHashesNodeLocalDns")) return undefined;
  const exempt = behaviour.has("nodeLocalDnsRule") && !inputs.ipvs && atLeast(inputs.kubernetes, "1.34");
  return exempt ? undefined : "node-local-dns";
}

function kubeletElements(inputs: HashInputs, behaviour: Behaviour): Elements {
  const { kubeReserved, evictionHard, cpuManagerPolicy } = inputs;
  const systemReserved = behaviour.has("sumsSystemReserved") ? inputs.systemReserved : undefined;
  return {
    reservation:
      (kubeReserved ?? systemReserved) &&
      RESOURCES.map((resource) => sumText(kubeReserved?.[resource], systemReserved?.[resource])).join("-"),
    evictionHard: evictionHard && EVICTION_SIGNALS.map((signal) => evictionHard[signal] ?? "").join("-"),
    cpuManagerPolicy,
  };
}

function sumText(left: string | undefined, right: string | undefined): string {
  if (left === undefined || right === undefined) return left ?? right ?? "<nil>";
  return formatQuantity(addQuantities(quantity(left), quantity(right)));
}
