import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ApiError } from "../../cluster/api-error";
import type { KubeClient } from "../../cluster/kube-client";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";
import type { Oracle } from "../oracle/oracle";
import { applyAs, gardenKinds } from "./kinds";

/** Each is in every project: the first with the role `admin`, the second with `viewer`. */
export const projectUsers = { member: "member", viewer: "viewer" } as const;

const typed = z.object({ type: z.string().optional() });

const poolSchema = z.object({ cri: z.object({ containerRuntimes: z.array(typed).default([]) }).optional() });

const shootSchema = z.object({
  metadata: z.object({ namespace: z.string() }),
  spec: z.object({
    credentialsBindingName: z.string().optional(),
    secretBindingName: z.string().optional(),
    networking: typed.optional(),
    extensions: z.array(typed).default([]),
    resources: z.array(z.object({ resourceRef: z.object({ kind: z.string(), name: z.string() }) })).default([]),
    provider: z.object({ type: z.string(), workers: z.array(poolSchema).default([]) }),
  }),
});

const profileSchema = z.object({
  spec: z.object({ machineImages: z.array(z.object({ name: z.string() })).default([]) }),
});

/** Admission reads from caches, which lag behind what was just written. */
const cacheLagMs = 15_000;
const lagging = /not found|not registered|could not find|not yet ready/;

/** Creates what a garden must hold before it admits an object, each thing once. */
export class Furnisher {
  readonly #made = new Map<string, Promise<unknown>>();

  constructor(
    private readonly client: KubeClient,
    private readonly oracle: Oracle,
  ) {}

  /** Applies an object, and tries again while it is refused for something that admission has not seen yet. */
  async apply(object: KubeObject, manager = "sandbox"): Promise<KubeObject> {
    return patiently(() => applyAs(this.client, manager, object));
  }

  /** Makes everything that the object refers to, apart from a CloudProfile or a Seed. */
  async prepare(object: KubeObject): Promise<void> {
    const { namespace } = object.metadata;
    if (namespace) await this.project(namespace);
    if (object.kind === "Shoot") await this.#prepareShoot(shootSchema.parse(object));
    if (!object.kind.endsWith("CloudProfile")) return;
    const images = profileSchema.parse(object).spec.machineImages;
    await Promise.all(images.map(({ name }) => this.register("OperatingSystemConfig", name)));
  }

  /** The project of a namespace, which is named like it without `garden-`, with Gardener's own roles. */
  project(namespace: string): Promise<unknown> {
    const name = namespace.replace(/^garden-/, "");
    const user = (name: string): object => ({ apiGroup: "rbac.authorization.k8s.io", kind: "User", name });
    const members = [
      { ...user(projectUsers.member), role: "admin" },
      { ...user(projectUsers.viewer), role: "viewer" },
    ];
    return this.#once(`project ${name}`, async () => {
      const labels = { "gardener.cloud/role": "project", "project.gardener.cloud/name": name };
      await this.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } });
      const project = await this.apply(objectOf(gardenKinds.project, { name }, { spec: { namespace, members } }));
      const roles = await this.oracle.projectRoles(project);
      await Promise.all(roles.map((role) => this.apply(role)));
    });
  }

  /** A ControllerRegistration that deploys nothing. */
  async register(kind: string, type: string | undefined): Promise<void> {
    if (type === undefined) return;
    const name = `${kind}-${type}`.toLowerCase().replace(/[^a-z0-9]/g, "-");
    const registration = objectOf(
      gardenKinds.controllerRegistration,
      { name },
      { spec: { resources: [{ kind, type }] } },
    );
    await this.#once(`registration ${name}`, () => this.apply(registration));
  }

  /** An empty Secret, and the reference to it. */
  async secret(namespace: string, name: string): Promise<object> {
    const secret = { apiVersion: "v1", kind: "Secret" };
    await this.#once(`secret ${namespace}/${name}`, () => this.apply({ ...secret, metadata: { namespace, name } }));
    return { ...secret, namespace, name };
  }

  async #prepareShoot({ metadata: { namespace }, spec }: z.infer<typeof shootSchema>): Promise<void> {
    const { type, workers } = spec.provider;
    const runtimes = workers.flatMap(({ cri }) => cri?.containerRuntimes ?? []);
    const bind = async (kind: TypeMeta, name: string | undefined, field: string): Promise<void> => {
      if (name === undefined) return;
      const reference = await this.secret(namespace, name);
      const target = field === "secretRef" ? { namespace, name } : reference;
      const binding = objectOf(kind, { namespace, name }, { provider: { type }, [field]: target });
      await this.#once(`${kind.kind} ${namespace}/${name}`, () => this.apply(binding));
    };
    await Promise.all([
      ...["Infrastructure", "ControlPlane", "Worker"].map((kind) => this.register(kind, type)),
      this.register("Network", spec.networking?.type),
      ...spec.extensions.map((extension) => this.register("Extension", extension.type)),
      ...spec.resources.flatMap(({ resourceRef: { kind, name } }) =>
        kind === "Secret" ? this.secret(namespace, name) : [],
      ),
      ...runtimes.map((runtime) => this.register("ContainerRuntime", runtime.type)),
      bind(gardenKinds.credentialsBinding, spec.credentialsBindingName, "credentialsRef"),
      bind(gardenKinds.secretBinding, spec.secretBindingName, "secretRef"),
    ]);
  }

  #once(what: string, make: () => Promise<unknown>): Promise<unknown> {
    const made = this.#made.get(what) ?? make();
    this.#made.set(what, made);
    return made;
  }
}

type TypeMeta = Pick<KubeObject, "apiVersion" | "kind">;

function objectOf({ apiVersion, kind }: TypeMeta, metadata: object, fields: object): KubeObject {
  return kubeObjectSchema.parse({ apiVersion, kind, metadata, ...fields });
}

/** Sends a request again while admission refuses it for something that it has not seen yet. */
export async function patiently<T>(send: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + cacheLagMs;
  for (;;) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof ApiError && lagging.test(error.message)) || Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
