import { describeApproved } from "./approved";
import { describeEngine } from "./engine";
import { describeOwnership } from "./ownership";
import { startWorld } from "./project";
import { describeRollouts } from "./rollouts";

describe("a fleet on the real gardener-apiserver", () => {
  const world = {};
  before(async () => Object.assign(world, await startWorld()));
  after(() => world.garden?.stop());

  describe("ownership", () => describeOwnership(world));
  describe("what is stored", () => describeApproved(world));
  describe("waves", () => describeRollouts(world));
  describe("under Pulumi", () => describeEngine(world));
});
