import type { Input } from "../../../gardener/hash-inputs";
import { sortedJson } from "../../../gardener/json-text";
import type { ProviderField } from "../../../gardener/providers/provider";
import { parseQuantity } from "../../../gardener/quantity";
import type { Reason } from "./forecast";
import { changedLeaves, kubeletField, kubernetesField } from "./live-changes";
import { compareTexts } from "./offered-versions";
import { type PoolView, poolField } from "./pool-view";

/** The manifest fields behind a hash input that differs between two views of a pool. */
export function inputReasons(input: Input, before: PoolView, after: PoolView): Reason[] {
  const [old, next] = [before.inputs, after.inputs];
  const own = (field: string): string => poolField(next.name, field);
  switch (input) {
    case "kubernetes":
      return changedLeaves(kubernetesField(before, after), old.kubernetes.text, next.kubernetes.text);
    case "machineType":
      return changedLeaves(own("machine.type"), old.machineType, next.machineType);
    case "image":
      return imageReasons(before, after);
    case "volumeSize":
      return changedLeaves(own("volume.size"), old.volumeSize, next.volumeSize).map(explainSpelling);
    case "volumeType":
      return changedLeaves(own("volume.type"), old.volumeType, next.volumeType);
    case "cri":
      return changedLeaves(own("cri.name"), old.cri, next.cri);
    case "caRotation":
      return [rotationReason("certificateAuthorities", old.caRotation, next.caRotation)];
    case "serviceAccountRotation":
      return [rotationReason("serviceAccountKey", old.serviceAccountRotation, next.serviceAccountRotation)];
    case "nodeLocalDns":
      return nodeLocalDnsReasons(before, after);
    case "reservation":
      return kubeletReasons(
        after.behaviour.has("sumsSystemReserved") ? ["kubeReserved", "systemReserved"] : ["kubeReserved"],
        before,
        after,
      );
    case "evictionHard":
    case "cpuManagerPolicy":
      return kubeletReasons([input], before, after);
  }
}

export function providerReasons(field: ProviderField, before: PoolView, after: PoolView): Reason[] {
  const name = field === "encrypted" ? "volume.encrypted" : field;
  const path = field === "infrastructureConfig" ? `spec.provider.${name}` : poolField(after.pool.name, name);
  return blockReasons(path, before.providerInputs[field], after.providerInputs[field]);
}

/** Like `changedLeaves`, but an empty block differs from none, as it does in a hash. */
function blockReasons(field: string, before: unknown, after: unknown): Reason[] {
  const leaves = changedLeaves(field, before, after);
  if (leaves.length > 0 || sortedJson(before) === sortedJson(after)) return leaves;
  const [old, next] = [before, after].map((value) => (value === undefined ? null : sortedJson(value)));
  const note = "An empty block is hashed unlike a missing one.";
  const advice = "Keep the block as it is stored.";
  return [{ cause: "edit", field, before: old ?? null, after: next ?? null, note, advice }];
}

function imageReasons({ inputs: old }: PoolView, { inputs: next }: PoolView): Reason[] {
  const names = changedLeaves(poolField(next.name, "machine.image.name"), old.imageName, next.imageName);
  const versions = changedLeaves(poolField(next.name, "machine.image.version"), old.imageVersion, next.imageVersion);
  if (names.length > 0 || compareTexts(next.imageVersion, old.imageVersion) >= 0) return [...names, ...versions];
  const note = "This is a downgrade. Maintenance may have raised the stored version since the manifest was written.";
  const advice = `Write "${old.imageVersion}", or leave the version out to keep whichever is stored.`;
  return versions.map((reason) => ({ ...reason, note, advice }));
}

function rotationReason(kind: string, before: string | undefined, after: string | undefined): Reason {
  return {
    cause: "rotation",
    field: `status.credentials.rotation.${kind}.lastInitiationTime`,
    before: before ?? null,
    after: after ?? null,
    note: "The time at which a credentials rotation starts is hashed.",
  };
}

function nodeLocalDnsReasons(before: PoolView, after: PoolView): Reason[] {
  const [old, next] = [before.inputs, after.inputs];
  const toggled = changedLeaves("spec.systemComponents.nodeLocalDNS.enabled", old.nodeLocalDns, next.nodeLocalDns);
  if (toggled.length > 0) {
    const advice = "The manifest does not mention it. If the garden switched it on at creation, write enabled: true.";
    return after.shoot.spec.systemComponents?.nodeLocalDNS ? toggled : toggled.map((reason) => ({ ...reason, advice }));
  }
  // Otherwise the pool crosses Kubernetes 1.34, which has a reason of its own.
  if (old.ipvs === next.ipvs) return [];
  const note = "From Kubernetes 1.34, node-local-dns is hashed only beside kube-proxy in IPVS mode.";
  const [oldProxy, nextProxy] = [before, after].map(({ shoot }) => shoot.spec.kubernetes?.kubeProxy);
  return changedLeaves("spec.kubernetes.kubeProxy", oldProxy, nextProxy).map((reason) => ({ ...reason, note }));
}

type Block = "kubeReserved" | "systemReserved" | "evictionHard" | "cpuManagerPolicy";

function kubeletReasons(blocks: readonly Block[], before: PoolView, after: PoolView): Reason[] {
  const field = kubeletField(before, after);
  return blocks.flatMap((block) => {
    const [old, next] = [before.inputs[block], after.inputs[block]];
    const path = `${field}.${block}`;
    return blockReasons(path, old, next)
      .map(explainSpelling)
      .map((reason) => explainPoolBlock(reason, block, before, after));
  });
}

function explainSpelling(reason: Reason): Reason {
  const { field, before, after } = reason;
  if (field.endsWith("cpuManagerPolicy") && (before ?? "none") === (after ?? "none")) {
    const advice = before === null ? "Leave the field out." : "Keep cpuManagerPolicy: none.";
    return {
      ...reason,
      note: "Only the spelling changes: none is the default, but is hashed unlike an unset policy.",
      advice,
    };
  }
  const [old, next] = [parseQuantity(before ?? ""), parseQuantity(after ?? "")];
  if (!old || !next || old.nanos !== next.nanos) return reason;
  return {
    ...reason,
    note: "Only the spelling changes: the amount is the same, but its text is hashed.",
    advice: `Keep writing ${before}.`,
  };
}

function explainPoolBlock(reason: Reason, block: Block, before: PoolView, after: PoolView): Reason {
  const [had, has] = [before, after].map(({ pool }) => pool.kubernetes?.kubelet !== undefined);
  if (has && !had && reason.after === null) {
    const note = "The pool's new kubelet block hides the Shoot's whole: the two are never merged.";
    return { ...reason, note, advice: `Copy ${block} into the pool's block: ${JSON.stringify(before.inputs[block])}.` };
  }
  if (had && !has) {
    return {
      ...reason,
      note: "Without a kubelet block of its own, the pool takes the Shoot's.",
      advice: "Keep the pool's block.",
    };
  }
  return reason;
}
