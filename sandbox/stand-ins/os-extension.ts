import { z } from "zod";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import type { KubeObject } from "../../objects/kube-object";
import type { Cluster } from "../cluster/cluster";
import { eventually } from "../eventually";
import { startController } from "./controller";
import { type OsConfig, osConfigSchema } from "./os-config";
import { publishResult, renderingProblem } from "./os-extension-result";

const kind = kinds.operatingSystemConfig;
const operationAnnotation = "gardener.cloud/operation";
const finalizer = "extensions.gardener.cloud/operatingsystemconfigs";

const failedShootSchema = z.object({
  spec: z.object({
    shoot: z.object({ status: z.object({ lastOperation: z.object({ state: z.literal("Failed") }) }) }),
  }),
});

export type OperationType = "Create" | "Reconcile" | "Restore" | "Migrate" | "Delete";

export interface Operation {
  readonly type: OperationType;
  readonly namespace: string;
  readonly name: string;
  /** `status.state` as the operation found it. */
  readonly state: unknown;
}

/** Chooses the operations that a fault applies to. */
export type Only = (operation: Operation) => boolean;

type Fault =
  | { readonly kind: "fail"; readonly only: Only; readonly description: string; readonly codes: string[] | null }
  | { readonly kind: "stall" | "pause"; readonly only: Only };

export interface OsExtensionOptions {
  /** What to keep in `status.state` where there is nothing yet. @default nothing, like the real OS extensions */
  readonly state?: (operation: Operation) => object;
}

/** Plays an operating system extension of any type, by the handshake of Gardener's extension library. */
export class StandInOsExtension {
  /** Every operation that succeeded, in order. */
  readonly operations: Operation[] = [];
  private fault: Fault | undefined;

  private constructor(
    private readonly client: KubeClient,
    private readonly options: OsExtensionOptions,
  ) {}

  /** It stops with the cluster. */
  static start(cluster: Pick<Cluster, "client" | "onStop">, options: OsExtensionOptions = {}): StandInOsExtension {
    const extension = new StandInOsExtension(cluster.client, options);
    const reconcile = extension.reconcile.bind(extension);
    cluster.onStop(startController(cluster.client, { kind, needsWork, reconcile }).stop);
    return extension;
  }

  /** Operations report this error, and are tried again, until `recover`. */
  failWith(description: string, { codes, only = () => true }: { codes?: string[]; only?: Only } = {}): void {
    this.fault = { kind: "fail", description, codes: codes ?? null, only };
  }

  /** Operations begin and then stay `Processing` until `recover`. */
  stall(only: Only = () => true): void {
    this.fault = { kind: "stall", only };
  }

  /** Notices nothing until `recover`, like an extension that is down: annotations and old results stay. */
  pause(only: Only = () => true): void {
    this.fault = { kind: "pause", only };
  }

  recover(): void {
    this.fault = undefined;
  }

  private async reconcile(object: KubeObject, stopped: AbortSignal): Promise<"retry" | undefined> {
    const found = osConfigSchema.parse(object);
    const { name, namespace = "" } = found.metadata;
    const operation = { type: operationType(found), namespace, name, state: found.status.state };
    const fault = (): Fault | undefined => (this.fault?.only(operation) ? this.fault : undefined);
    if (fault()?.kind === "pause") return "retry";
    const cluster = await this.client.get(kinds.cluster, { name: namespace });
    if (!cluster || failedShootSchema.safeParse(cluster).success) return undefined;

    const config = await this.begin(found, operation.type);
    if (!config) return undefined;
    await eventually("the end of the stall", () => stopped.aborted || fault()?.kind !== "stall", Infinity);
    stopped.throwIfAborted();
    const current = fault();
    const problem = current?.kind === "fail" ? current : undefined;
    const description = problem?.description ?? (writesResult(operation.type) ? renderingProblem(config) : undefined);
    if (description !== undefined) {
      const lastError = { description, codes: problem?.codes ?? null, lastUpdateTime: now() };
      await this.report(config, operation.type, "Error", description, { lastError });
      return "retry";
    }
    await this.complete(config, operation);
    return undefined;
  }

  /** Takes the request and reports `Processing`. Gives nothing if the object is not to be worked on after all. */
  private async begin(config: OsConfig, type: OperationType): Promise<OsConfig | undefined> {
    const { resourceVersion, annotations } = config.metadata;
    const finalizers = config.metadata.finalizers ?? [];
    const isIgnored = isMigrated(config) && type !== "Restore" && type !== "Migrate";
    const changes = {
      ...(annotations?.[operationAnnotation] === "reconcile" && { annotations: { [operationAnnotation]: null } }),
      ...(!isIgnored &&
        writesResult(type) &&
        !finalizers.includes(finalizer) && { finalizers: [...finalizers, finalizer] }),
    };
    if (Object.keys(changes).length > 0) {
      await this.client.mergePatch(kind, config.metadata, { metadata: { resourceVersion, ...changes } });
    }
    if (isIgnored || !(writesResult(type) || finalizers.includes(finalizer))) return undefined;
    await this.report(config, type, "Processing", "The stand-in extension is at work");
    return config;
  }

  private async complete(config: OsConfig, operation: Operation): Promise<void> {
    const { type } = operation;
    const result = writesResult(type) ? await publishResult(this.client, config) : {};
    const state = operation.state === undefined ? this.options.state?.(operation) : undefined;
    this.operations.push(operation);
    const done = await this.report(config, type, "Succeeded", "Done", { ...result, state, lastError: null });
    if (!done || type === "Create" || type === "Reconcile") return;
    const others = done.metadata.finalizers?.filter((name) => name !== finalizer);
    const changes = {
      Restore: { annotations: { [operationAnnotation]: null } },
      Migrate: { annotations: { [operationAnnotation]: null }, finalizers: null },
      Delete: { finalizers: others },
    }[type];
    const { resourceVersion } = done.metadata;
    await this.client.mergePatch(kind, config.metadata, { metadata: { resourceVersion, ...changes } });
  }

  private report(
    { metadata }: OsConfig,
    type: OperationType,
    state: "Processing" | "Succeeded" | "Error",
    description: string,
    fields: object = {},
  ): Promise<KubeObject | undefined> {
    const progress = { Processing: 1, Error: 50, Succeeded: 100 }[state];
    const status = {
      ...fields,
      ...(state !== "Processing" && { observedGeneration: metadata.generation }),
      lastOperation: { type, state, description, progress, lastUpdateTime: now() },
    };
    return this.client.mergePatch(kind, metadata, { status }, "status");
  }
}

/** A change of the spec alone is not work. */
function needsWork(object: KubeObject): boolean {
  const { metadata, spec, status } = osConfigSchema.parse(object);
  const requested = metadata.annotations?.[operationAnnotation] ?? "";
  if ((spec.class ?? "shoot") !== "shoot" || requested === "wait-for-state") return false;
  if (["reconcile", "restore", "migrate"].includes(requested) || metadata.deletionTimestamp) return true;
  return status.lastOperation?.state !== "Succeeded";
}

function operationType({ metadata, status: { lastOperation } }: OsConfig): OperationType {
  const requested = metadata.annotations?.[operationAnnotation];
  if (requested === "migrate") return "Migrate";
  if (metadata.deletionTimestamp) return "Delete";
  if (requested === "restore") return "Restore";
  if (!lastOperation) return "Create";
  const unfinished = lastOperation.state === "Succeeded" ? undefined : lastOperation.type;
  return unfinished === "Create" || unfinished === "Migrate" || unfinished === "Restore" ? unfinished : "Reconcile";
}

function isMigrated({ status: { lastOperation } }: OsConfig): boolean {
  return lastOperation?.type === "Migrate" && lastOperation.state === "Succeeded";
}

function writesResult(type: OperationType): boolean {
  return type !== "Migrate" && type !== "Delete";
}

/** Kubernetes keeps times in whole seconds. */
function now(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, "Z");
}
