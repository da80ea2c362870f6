import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ApiError } from "../../cluster/api-error";
import type { KubeClient } from "../../cluster/kube-client";
import { type KubeObject, kubeObjectSchema, objectPath } from "../../objects/kube-object";
import type { Oracle } from "../oracle/oracle";
import { applyAs, gardenKinds } from "./kinds";
import { needsOf, type ShootNeeds } from "./shoot-needs";

/** Each is in every project: the first with the role `admin`, the second with `viewer`. */
export const projectUsers = { member: "member", viewer: "viewer" } as const;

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
    const needs = object.kind === "Shoot" ? needsOf(object) : undefined;
    if (namespace && needs) await this.#prepareShoot(namespace, needs);
    if (!object.kind.endsWith("CloudProfile")) return;
    const images = profileSchema.safeParse(object).data?.spec.machineImages ?? [];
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
    await this.#empty("Secret", { namespace, name });
    return { apiVersion: "v1", kind: "Secret", namespace, name };
  }

  async #prepareShoot(namespace: string, needs: ShootNeeds): Promise<void> {
    const bind = async (kind: TypeMeta, name: string | undefined, field: string): Promise<void> => {
      if (name === undefined) return;
      const reference = await this.secret(namespace, name);
      const target = field === "secretRef" ? { namespace, name } : reference;
      const binding = objectOf(kind, { namespace, name }, { provider: { type: needs.provider }, [field]: target });
      await this.#once(`${kind.kind} ${namespace}/${name}`, () => this.apply(binding));
    };
    const labels = { "gardener.cloud/role": "shoot-service-account-issuer" };
    await Promise.all([
      ...needs.registrations.map(([kind, type]) => this.register(kind, type)),
      ...needs.secrets.map((name) => this.secret(namespace, name)),
      ...needs.configMaps.map((name) => this.#empty("ConfigMap", { namespace, name })),
      needs.managedIssuer && this.#empty("Secret", { namespace: "garden", name: "issuer", labels }),
      bind(gardenKinds.credentialsBinding, needs.credentialsBinding, "credentialsRef"),
      bind(gardenKinds.secretBinding, needs.secretBinding, "secretRef"),
    ]);
  }

  /** An object of that name that exists keeps its data. */
  #empty(kind: string, metadata: KubeObject["metadata"]): Promise<unknown> {
    return this.#once(`${kind} ${objectPath(metadata)}`, () => this.apply({ apiVersion: "v1", kind, metadata }));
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
