import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { CORE_SCHEMA, loadAll } from "js-yaml";
import { z } from "zod";
import { type Kind, kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";
import { eventually } from "../eventually";

const establishedSchema = z.object({
  status: z.object({ conditions: z.array(z.looseObject({ type: z.string(), status: z.string() })) }),
});

/** A CRD that accepts any content. */
export function minimalCrd(
  { apiVersion, kind, plural }: Kind,
  { scope = "Namespaced", status = true }: { scope?: "Namespaced" | "Cluster"; status?: boolean } = {},
): KubeObject {
  const [group, name] = apiVersion.split("/");
  const version = {
    name,
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    subresources: status ? { status: {} } : {},
  };
  const shortNames = kind === kinds.operatingSystemConfig.kind ? ["osc"] : [];
  return {
    apiVersion: kinds.customResourceDefinition.apiVersion,
    kind: kinds.customResourceDefinition.kind,
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural, shortNames }, versions: [version] },
  };
}

/** What a seed serves. A folder of real CRDs replaces the sandbox's own of the same names, and may add others. */
export function seedCrds(folder?: string): KubeObject[] {
  const own = [
    minimalCrd(kinds.cluster, { scope: "Cluster" }),
    minimalCrd(kinds.worker),
    minimalCrd(kinds.operatingSystemConfig),
    minimalCrd(kinds.managedResource),
    minimalCrd(kinds.machine),
    minimalCrd(kinds.machineClass, { status: false }),
    minimalCrd(kinds.machineDeployment),
  ];
  const files = folder ? readdirSync(folder).filter((name) => /\.ya?ml$/.test(name)) : [];
  const real = files.flatMap((name) => readManifests(path.join(folder ?? "", name)));
  return [...new Map([...own, ...real].map((crd) => [crd.metadata.name, crd])).values()];
}

/** The objects of a YAML file. */
export function readManifests(file: string): KubeObject[] {
  const documents = loadAll(readFileSync(file, "utf8"), undefined, { schema: CORE_SCHEMA });
  return documents.filter(Boolean).map((document) => kubeObjectSchema.parse(document));
}

/** Creates CRDs, and waits until they are served. */
export async function installCrds(client: KubeClient, crds: readonly KubeObject[]): Promise<void> {
  const install = async (crd: KubeObject): Promise<void> => {
    await client.create(kinds.customResourceDefinition, crd);
    const conditions = await eventually(`the CRD ${crd.metadata.name}`, async () => {
      const live = establishedSchema.safeParse(await client.get(kinds.customResourceDefinition, crd.metadata));
      const found = live.data?.status.conditions;
      return found?.some(({ type, status }) => type === "Established" && status === "True") && found;
    });
    // For five seconds after that, the API server would hold up each creation for two, to let other servers catch up.
    const backdated = conditions.map((condition) => ({ ...condition, lastTransitionTime: "2000-01-01T00:00:00Z" }));
    await client.mergePatch(
      kinds.customResourceDefinition,
      crd.metadata,
      { status: { conditions: backdated } },
      "status",
    );
  };
  await Promise.all(crds.map(install));
}
