import { ApiError } from "../../../cluster/api-error";
import { fieldManager } from "../../../cluster/field-manager";
import { applyObject } from "../../../cluster/field-ownership";
import { kinds } from "../../../cluster/kinds";
import { KubeClient } from "../../../cluster/kube-client";
import type { ObjectSource } from "../../../cluster/object-source";
import type { FleetSection } from "../../../config/fleet";
import { error, type Finding } from "../../../findings/finding";
import { valueOrThrow } from "../../../findings/findings-error";
import { textAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import type { Manifests } from "../../../objects/manifests";
import type { Manifest } from "../../forecast/plan/inputs";
import { shootName } from "../../forecast/plan/pool-view";
import { admitManifests } from "../../forecast/read/admit-manifests";
import { type Consulted, clientOf } from "../../forecast/read/consult-garden";
import { type GardenQuery, readGarden } from "../../forecast/read/read-garden";
import { shootOfBody } from "../plan/apply-body";
import { type FleetObject, type FleetObjects, pairObjects, writtenObjects } from "../plan/fleet-objects";

/** What only a stack that applies the fleet needs to know. */
export interface Applying {
  readonly objects: FleetObjects;
  /** Of the manifests, and of the Shoots to delete. */
  readonly namespaces: readonly string[];
  /** By label, what the garden's dry run made of a changed profile. */
  readonly triedProfiles: ReadonlyMap<string, KubeObject>;
}

/** Asks the garden about what the stack would send, which is not always what the manifests say. */
export async function consultAsApplier(
  source: ObjectSource,
  { section, files, query }: { readonly section: FleetSection; readonly files: Manifests; readonly query: GardenQuery },
  { now, stack }: { readonly now: Date; readonly stack?: string | undefined },
): Promise<{ consulted: Consulted; applying: Applying }> {
  const written = valueOrThrow(writtenObjects(files));
  const named = [...written.values()].flatMap(({ manifest }) => manifest.metadata.namespace ?? []);
  const namespaces = [...new Set([...named, ...(section.delete ?? []).flatMap((name) => name.split("/", 1))])].sort();
  const garden = await readGarden(source, {
    ...query,
    namespaces: [...namespaces, ...(query.namespaces ?? [])],
    keepObjects: true,
  });
  const stored = [...garden.profileObjects, ...[...garden.shoots.values()].flatMap(({ object }) => object ?? [])];
  const objects = pairObjects(written, stored, stack);

  const objectOf = ({ shoot }: Manifest): FleetObject | undefined => objects.listed.get(`Shoot ${shootName(shoot)}`);
  const manifests = query.manifests.map((manifest) => {
    const object = objectOf(manifest);
    return object
      ? {
          ...manifest,
          manager: fieldManager,
          shoot: shootOfBody(object),
          document: { ...manifest.document, value: object.body },
        }
      : manifest;
  });
  // The stack applies no other kind, so a Shoot that needs one of them is refused until somebody has.
  const documents = [...written.values()].map(({ manifest: value, locate }) => ({
    file: locate([]).file,
    value,
    locate,
  }));
  const differs = (manifest: Manifest): boolean => objectOf(manifest)?.differs !== false;
  const options = { client: clientOf(source), now, manager: fieldManager, differs };
  const [admitted, profiles] = await Promise.all([
    admitManifests(garden, { ...query, manifests, documents }, options),
    tryProfiles(source, objects),
  ]);
  return {
    consulted: { garden, ...admitted, findings: [...admitted.findings, ...profiles.findings] },
    applying: { objects, namespaces, triedProfiles: profiles.tried },
  };
}

/** The words of every API server's authorizer. A viewer's plan does without the dry run. */
const UNAUTHORIZED = /cannot (patch|create) resource/;

async function tryProfiles(
  source: ObjectSource,
  { listed }: FleetObjects,
): Promise<{ tried: Map<string, KubeObject>; findings: Finding[] }> {
  const tried = new Map<string, KubeObject>();
  const findings: Finding[] = [];
  if (!(source instanceof KubeClient)) return { tried, findings };
  const changed = [...listed].filter(([, { body, differs }]) => differs && body.kind !== "Shoot");
  for (const [label, { body, locate }] of changed) {
    const parent = `CloudProfile ${textAt(body, "spec", "parent", "name")}`;
    const kind = body.kind === "CloudProfile" ? kinds.cloudProfile : kinds.namespacedCloudProfile;
    try {
      tried.set(label, await applyObject(source, kind, body, { dryRun: true }));
    } catch (fault) {
      if (!(fault instanceof ApiError && fault.serverMessage && [400, 403, 404, 422, 500].includes(fault.status)))
        throw fault;
      // A dry run meets the parent as it is stored.
      if (UNAUTHORIZED.test(fault.serverMessage) || changed.some(([other]) => other === parent)) continue;
      const message = `the garden refuses it in a dry run, with status ${fault.status}: ${fault.serverMessage}`;
      const fix =
        "Correct the manifest. Profiles are applied first, so remove a version only after its shoots have left it.";
      findings.push({ ...error("garden-refuses", label, message, fix), location: locate([]) });
    }
  }
  return { tried, findings };
}
