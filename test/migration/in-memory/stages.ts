import assert from "node:assert/strict";
import { failure } from "./memory-api";
import { Stack } from "./stack";
import { World } from "./world";

const reached = new Map();

/** A stack whose migration within one cluster has come this far. */
export async function at(goal) {
  if (!reached.has(goal)) {
    const world = new World();
    if (goal) await new Stack(world).up(goal);
    reached.set(goal, world);
  }
  return new Stack(reached.get(goal).fork(1));
}

/** Kills the run at the first write that matches, and returns that write, which the server has not seen. */
export async function killAt(stack, goal, pattern) {
  let held;
  const intercept = (request) => {
    if (pattern.test(`${request.method} ${request.path}`)) held ??= request;
    return held && failure(418, "killed");
  };
  await assert.rejects(stack.up(goal, { intercept }), /killed/);
  return held;
}

export const newFolder = { "spec.virtualCluster.etcd.main.backup.bucketName": "garden-etcd/second" };
