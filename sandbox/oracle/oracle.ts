import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";
import { findOracle } from "../tools/gardener-programs";
import { type StoredShoot, storedShootSchema } from "./stored-shoot";

const countOrPercent = z.union([z.number(), z.string()]);

const deploymentSchema = z.object({
  name: z.string(),
  className: z.string(),
  minimum: z.number(),
  maximum: z.number(),
  maxSurge: countOrPercent,
  maxUnavailable: countOrPercent,
  labels: z.record(z.string(), z.string()),
});

const poolSchema = z.object({
  name: z.string(),
  key: z.string(),
  /** Only for a pool that is updated in place. */
  inPlaceHash: z.string().optional(),
  /** One for each of the pool's zones, in their order. */
  deployments: z.array(deploymentSchema),
});

const reconciledSchema = z.object({ worker: kubeObjectSchema, pools: z.array(poolSchema) });
const appliedSchema = z.union([z.object({ shoot: storedShootSchema }), z.object({ refusal: z.string() })]);
const answerSchema = z.object({ output: z.unknown().optional(), error: z.string().optional() });

export type Deployment = z.infer<typeof deploymentSchema>;
export type ReconciledPool = z.infer<typeof poolSchema>;
export type Reconciled = z.infer<typeof reconciledSchema>;

export interface Admission {
  readonly resourceReservation: "static" | "gke" | "off";
  readonly nodeLocalDnsByDefault: boolean;
}

export interface Apply {
  readonly manifest: object;
  /** From an earlier apply, with its `managedFields`. Left out for a new Shoot. */
  readonly stored?: StoredShoot;
  readonly cloudProfile: object;
  readonly admission: Admission;
}

/** Gardener's code answered with an error, as it would fail a reconcile. */
export class GardenerError extends Error {}

/** The Go program of this folder. It ends when its input closes, so it cannot outlive this process. */
export class Oracle {
  readonly #answers: AsyncIterator<string>;

  private constructor(private readonly child: ChildProcessByStdio<Writable, Readable, null>) {
    // Its end shows as a missing answer.
    child.stdin.on("error", () => {});
    this.#answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  }

  static async start(): Promise<Oracle> {
    const env = { GOGC: "400", ...process.env };
    return new Oracle(spawn(await findOracle(), { env, stdio: ["pipe", "pipe", "inherit"] }));
  }

  /** What the garden stores after a forced server-side apply, or why it refuses. */
  apply(input: Apply): Promise<z.infer<typeof appliedSchema>> {
    return this.#ask("apply", input, appliedSchema);
  }

  /** The Worker, keys and machine classes of a stored Shoot that has pools and a `status.technicalID`. */
  reconcile(shoot: StoredShoot, cloudProfile: object): Promise<Reconciled> {
    return this.#ask("reconcile", { shoot, cloudProfile }, reconciledSchema);
  }

  /** The namespaces, roles and bindings that gardener-operator puts into every garden. */
  gardenRoles(): Promise<KubeObject[]> {
    return this.#ask("gardenRoles", {}, z.array(kubeObjectSchema));
  }

  /** The roles and bindings that gardener-controller-manager makes for a stored Project. */
  projectRoles(project: KubeObject): Promise<KubeObject[]> {
    return this.#ask("projectRoles", project, z.array(kubeObjectSchema));
  }

  stop(): void {
    this.child.stdin.end();
  }

  /** Answers come in the order of the questions, so several may be open at once. */
  async #ask<T>(question: string, input: object, schema: z.ZodType<T>): Promise<T> {
    this.child.stdin.write(`${JSON.stringify({ question, input })}\n`);
    const line = await this.#answers.next();
    if (line.done) throw new Error(`the oracle ended before it answered ${question}`);
    const { output, error } = answerSchema.parse(JSON.parse(line.value));
    if (error !== undefined) throw new GardenerError(error);
    return schema.parse(output);
  }
}
