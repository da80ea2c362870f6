import { readVectors } from "../vectors/read-vectors";
import { fieldsV1, managerOf } from "./managed-fields";

const vector = readVectors("admission").find(({ name }) => name === "create/defaults");

/** It offers Kubernetes 1.33 to 1.37, the image alpha, and the machine types small, large and arm. */
export const profile = vector.cloudProfile;

// A Shoot is not bound to a seed without these.
const ranges = { pods: "100.96.0.0/11", services: "100.64.0.0/13" };

/** Shoot garden-dev/NAME with one pool, `a`, after `edit` has had the Shoot and that pool. */
export function manifestOf(name, edit?) {
  const shoot = structuredClone({ ...vector.manifest, metadata: { namespace: "garden-dev", name } });
  Object.assign(shoot.spec.networking, ranges);
  edit?.(shoot, shoot.spec.provider.workers[0]);
  return shoot;
}

export const reconciledAt = "2026-12-01T22:10:00Z";

/** That Shoot with what gardener-apiserver filled in, reconciled on seed eu. `edit` is part of its manifest. */
export function storedOf(name, edit?, { gardener = "1.150.0", writtenAt = "2026-12-01T10:00:00Z" } = {}) {
  const { metadata, spec, ...type } = manifestOf(name, edit);
  const managedFields = [{ ...managerOf("git", "Apply", fieldsV1({ spec })), time: writtenAt }];
  const shoot = structuredClone({
    ...type,
    metadata: { ...metadata, uid: `uid-${name}`, generation: 1, managedFields },
    spec: { ...vector.expected.spec, networking: { ...vector.expected.spec.networking, ...ranges }, seedName: "eu" },
    status: {
      gardener: { version: `v${gardener}` },
      seedName: "eu",
      technicalID: `shoot--dev--${name}`,
      observedGeneration: 1,
      lastOperation: { type: "Reconcile", state: "Succeeded", lastUpdateTime: reconciledAt },
    },
  });
  edit?.(shoot, shoot.spec.provider.workers[0]);
  return shoot;
}

/** The seed's copy of a stored Shoot. */
export function clusterOf(shoot) {
  const copy = { ...shoot, metadata: { ...shoot.metadata, managedFields: undefined } };
  const metadata = { name: shoot.status.technicalID };
  return {
    apiVersion: "extensions.gardener.cloud/v1alpha1",
    kind: "Cluster",
    metadata,
    spec: { shoot: copy, cloudProfile: profile },
  };
}

export function seedOf(name, gardener) {
  const status = { gardener: { version: `v${gardener}` } };
  return { apiVersion: "core.gardener.cloud/v1beta1", kind: "Seed", metadata: { name }, status };
}

export const larger = (_, pool) => {
  pool.machine.type = "large";
};

export const all =
  (...edits) =>
  (shoot, pool) => {
    for (const edit of edits) edit(shoot, pool);
  };

/** `name/pool verdict`, with `underway` where it is. */
export const outcomes = ({ pools }) =>
  pools.map(
    ({ shoot, pool, verdict, underway }) => `${shoot.split("/")[1]}/${pool} ${verdict}${underway ? " underway" : ""}`,
  );

export const codesIn = ({ findings }) => findings.map(({ code }) => code);
