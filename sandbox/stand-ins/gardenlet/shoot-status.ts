import type { KubeClient } from "../../../cluster/kube-client";
import { gardenKinds } from "../../garden/kinds";
import { type StoredShoot, storedShootSchema } from "../../oracle/stored-shoot";
import { finishRotations, operationAnnotation, splitOperations, startRotations } from "./operations";
import { condition, identity, timestamp } from "./register-seed";

const finalizer = "gardener";

const conditionTypes = [
  "APIServerAvailable",
  "ControlPlaneHealthy",
  "ObservabilityComponentsHealthy",
  "EveryNodeReady",
  "SystemComponentsHealthy",
] as const;

export type ConditionType = (typeof conditionTypes)[number];

export interface Failure {
  /** `Error` is tried again. `Failed` stays until the generation rises. */
  readonly state: "Error" | "Failed";
  readonly description: string;
}

/** `shoot--<project>--<name>`, for a project that is named like its namespace. */
export function technicalId({ metadata }: StoredShoot): string {
  return `shoot--${metadata.namespace?.replace(/^garden-/, "")}--${metadata.name}`;
}

/** The writes of one operation to its Shoot. */
export class ShootStatus {
  readonly #type: string;

  constructor(
    private readonly garden: KubeClient,
    private readonly shoot: StoredShoot,
  ) {
    const { type = "Create", state } = shoot.status.lastOperation ?? {};
    const isCreating = type === "Create" && state !== "Succeeded";
    this.#type = shoot.metadata.deletionTimestamp ? "Delete" : isCreating ? "Create" : "Reconcile";
  }

  /** Fails with a conflict if the Shoot has changed since it was read. */
  async begin(gardenerVersion: string): Promise<StoredShoot> {
    const { metadata, spec } = this.shoot;
    const status = {
      technicalID: technicalId(this.shoot),
      uid: metadata.uid,
      seedName: spec.seedName,
      gardener: identity(gardenerVersion),
      observedGeneration: metadata.generation,
      lastOperation: this.#operation("Processing", "The stand-in gardenlet is at work."),
      credentials: { rotation: startRotations(this.shoot, timestamp()) },
    };
    const begun = await this.#write(status, { resourceVersion: metadata.resourceVersion });
    const { taken, left } = splitOperations(this.shoot);
    const finalizers = metadata.finalizers ?? [];
    const changes = {
      ...(taken.length > 0 && { annotations: { [operationAnnotation]: left.join(";") || null } }),
      ...(!finalizers.includes(finalizer) && { finalizers: [...finalizers, finalizer] }),
    };
    if (Object.keys(changes).length === 0) return begun;
    const { annotations } =
      (await this.garden.mergePatch(gardenKinds.shoot, metadata, { metadata: changes }))?.metadata ?? {};
    return { ...begun, metadata: { ...begun.metadata, annotations } };
  }

  /** The Shoot as `succeed` will leave it. */
  succeeded(begun: StoredShoot, failing: ConditionType | undefined): StoredShoot {
    const status = {
      ...begun.status,
      hibernated: begun.spec.hibernation?.enabled ?? false,
      lastOperation: this.#operation("Succeeded", "The stand-in gardenlet has finished."),
      lastErrors: null,
      conditions: conditionsOf(begun, failing),
      credentials: { rotation: finishRotations(begun) },
    };
    return { ...begun, status };
  }

  async succeed({ status }: StoredShoot): Promise<void> {
    const { hibernated, lastOperation, lastErrors, conditions, credentials } = status;
    await this.#write({ hibernated, lastOperation, lastErrors, conditions, credentials });
  }

  async fail({ state, description }: Failure): Promise<void> {
    const lastErrors = [{ description, lastUpdateTime: timestamp() }];
    const observedGeneration = this.shoot.metadata.generation;
    await this.#write({ observedGeneration, lastOperation: this.#operation(state, description), lastErrors });
  }

  async check(failing: ConditionType | undefined): Promise<void> {
    await this.#write({ conditions: conditionsOf(this.shoot, failing) });
  }

  /** Lets a Shoot that is being deleted go. Admission allows that only after a successful deletion. */
  async release(): Promise<void> {
    const { metadata } = await this.#write({ lastOperation: this.#operation("Succeeded", "The shoot is deleted.") });
    const finalizers = metadata.finalizers?.filter((it) => it !== finalizer);
    await this.garden.mergePatch(gardenKinds.shoot, metadata, { metadata: { finalizers } });
  }

  #operation(state: string, description: string): NonNullable<StoredShoot["status"]["lastOperation"]> {
    const progress = state === "Succeeded" ? 100 : 0;
    return { type: this.#type, state, progress, description, lastUpdateTime: timestamp() };
  }

  async #write(status: object, metadata?: object): Promise<StoredShoot> {
    const written = await this.garden.mergePatch(
      gardenKinds.shoot,
      this.shoot.metadata,
      { metadata, status },
      "status",
    );
    return storedShootSchema.parse(written ?? this.shoot);
  }
}

function conditionsOf({ spec }: StoredShoot, failing: ConditionType | undefined): object[] {
  const applies = (type: ConditionType): boolean => type !== "EveryNodeReady" || Boolean(spec.provider.workers?.length);
  return conditionTypes.filter(applies).map((type) => condition(type, type !== failing));
}
