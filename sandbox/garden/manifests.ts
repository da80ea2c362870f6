import path from "node:path";
import { z } from "zod";
import { describeFinding, isError } from "../../findings/finding";
import { isMapping, parseDocument } from "../../input/document";
import { readDocuments } from "../../input/read-documents";
import { listFiles } from "../../input/read-file-list";
import { type KubeObject, kubeObjectSchema, objectLabel } from "../../objects/kube-object";
import { devLandscape } from "../seed/dev-seed";

/** In the order of applying. The sandbox makes its own projects and credentials, and wants no real secret. */
const wantedKinds = ["ConfigMap", "ExposureClass", "CloudProfile", "NamespacedCloudProfile", "Shoot"];

const referencesSchema = z.object({
  spec: z.object({
    seedName: z.string().optional(),
    cloudProfileName: z.string().optional(),
    cloudProfile: z.object({ name: z.string() }).optional(),
  }),
});

export interface GardenManifests {
  readonly objects: readonly KubeObject[];
  /** Those that the Shoots name. The first also takes the Shoots that name none. */
  readonly seedNames: readonly string[];
}

/** What files, folders and globs hold for a garden; with none, the dev landscape's. Throws with every fault found. */
export function readGardenManifests(patterns: readonly string[]): GardenManifests {
  const examples = ["cloudprofile.yaml", "shoots"].map((name) => path.join(devLandscape, name));
  // npm runs a script in the package's folder, and tells where it was called.
  const listed = listFiles(patterns.length > 0 ? patterns : examples, process.env.INIT_CWD ?? ".");
  const files = listed.files.map(({ path, label }) => readDocuments(path, label));
  const documents = files.flatMap(({ value }) => value ?? []);
  const parsed = wantedKinds
    .flatMap((kind) => documents.filter(({ value }) => z.object({ kind: z.literal(kind) }).safeParse(value).success))
    .map((document) => parseDocument(document, kubeObjectSchema, document.file));
  const errors = [listed, ...files, ...parsed].flatMap(({ findings }) => findings).filter(isError);
  if (errors.length > 0) throw new Error(errors.map(describeFinding).join("\n"));
  const objects = parsed.flatMap(({ value }) => (value ? asNew(value) : []));
  const shoots = objects.filter(({ kind }) => kind === "Shoot");
  if (shoots.length === 0) throw new Error(`No Shoot was found in ${patterns.join(", ")}. Check the paths.`);
  const faults = shoots.flatMap((shoot) => faultOf(shoot, objects) ?? []);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  const named = shoots.flatMap((shoot) => referencesSchema.safeParse(shoot).data?.spec.seedName ?? []);
  return { objects, seedNames: named.length > 0 ? [...new Set(named)] : ["sandbox"] };
}

/** What `kubectl get` printed belongs to another garden. And here the stand-in is to reconcile every Shoot. */
function asNew({ status: _status, metadata, ...object }: KubeObject): KubeObject {
  const { name, namespace, labels } = metadata;
  const { "shoot.gardener.cloud/ignore": _ignore, ...annotations } = metadata.annotations ?? {};
  // No seed of the sandbox has the labels or the provider that a profile or a Shoot may ask for.
  const spec = isMapping(object.spec) && { ...object.spec, seedSelector: undefined };
  return { ...object, ...(spec && { spec }), metadata: { name, namespace, labels, annotations } };
}

function faultOf(shoot: KubeObject, objects: readonly KubeObject[]): string | undefined {
  if (!shoot.metadata.namespace) return `${objectLabel(shoot)} has no namespace. Set metadata.namespace.`;
  const spec = referencesSchema.safeParse(shoot).data?.spec;
  const profile = spec?.cloudProfile?.name ?? spec?.cloudProfileName;
  const isGiven = objects.some(({ kind, metadata }) => kind.endsWith("CloudProfile") && metadata.name === profile);
  if (profile === undefined || isGiven) return undefined;
  return `${objectLabel(shoot)} uses the profile ${profile}, which is not among the manifests. Add its file.`;
}
