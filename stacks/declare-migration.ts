import type { CustomResourceOptions, Output, Resource } from "@pulumi/pulumi";
import { GardenRestore } from "../components/garden-restore";
import { LegacyControlPlane } from "../components/legacy-control-plane";
import { StepResource } from "../components/step-resource";
import { dnsRecords } from "../features/garden/plan/dns-records";
import type { MigrationWork } from "../features/migration/section";
import {
  clearanceStep,
  preparationStep,
  type RestoreInputs,
  retirementStep,
  switchStep,
} from "../features/migration/write/steps";
import type { PlanContext } from "../features/shared/section";
import type { Declared, Placement } from "./declared";
import { declareGardenObject, declareOperator } from "./garden-resources";

class Switch extends StepResource<RestoreInputs> {
  declare readonly downtime: Output<string>;
}

/** One chain, cut off at the goal. Each link also checks the record, so none relies on the engine's order alone. */
export function declareMigration(
  { plan, from, target, goal }: MigrationWork,
  context: PlanContext,
  at: Placement,
): Declared {
  const migration = { cluster: plan.cluster, from, target };
  // Left out, the operator and the Garden are forgotten and not deleted; declared, they would be started.
  if (goal === "rollback") {
    return { outputs: {}, finished: new LegacyControlPlane("legacy", { migration, state: "running" }, at).finished };
  }
  if (goal === "clearance") {
    return { outputs: {}, finished: new StepResource(clearanceStep, "migration", migration, at).inputsDigest };
  }
  const base = declareOperator(plan, context, at);
  const after = (...dependsOn: Resource[]): CustomResourceOptions => ({ ...at, dependsOn });
  const withGarden = { ...migration, manifest: plan.garden, gardenTimeoutSeconds: plan.timeoutSeconds };
  const prepared = new StepResource(preparationStep, "migration", withGarden, after(...base));
  if (goal === "prepare") return { outputs: {}, finished: prepared.inputsDigest };

  const legacy = new LegacyControlPlane("legacy", { migration, state: "stopped", after: [prepared] }, at);
  const { gateway, report, verification } = new GardenRestore("garden", { ...withGarden, after: [legacy.step] }, at);
  if (goal === "cutOver") {
    const records = gateway.apply((address) => (address ? dnsRecords(plan.garden, address) : []));
    return { outputs: { garden: { gateway, dnsRecords: records }, migration: { report } }, finished: report };
  }

  const switched = new Switch(switchStep, "migration", withGarden, after(verification), ["downtime"]);
  const garden = declareGardenObject(plan, [...base, switched], false, at);
  const outputs = { ...garden.outputs, migration: { report, downtime: switched.downtime } };
  if (goal === "switch") return { outputs, finished: garden.finished };
  const retired = new StepResource(retirementStep, "migration", migration, after(garden.resource));
  return { outputs, finished: retired.inputsDigest };
}
