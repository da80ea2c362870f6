import { z } from "zod";
import { objectName, secretKeySchema, unparsedVersion } from "../objects/fields";
import type { KubeObject } from "../objects/kube-object";
import { clusterRefSchema } from "./cluster-entry";
import { migrateFromSchema } from "./migration";
import { secretRefSchema } from "./secret-ref";

const path = z.string().min(1);

const operatorSchema = z
  .strictObject({
    chart: path
      .optional()
      .describe("A chart folder or archive, or an `oci://` or `https://` address. Default: upstream's OCI address."),
    chartVersion: unparsedVersion
      .optional()
      .describe("The tag of an `oci://` chart, where a mirror has its own. Default: `v` and `gardenerVersion`."),
    values: z
      .record(z.string(), z.unknown())
      .default({})
      .describe("The chart's values. `image.tag` defaults to `v` and `gardenerVersion`."),
    releaseName: objectName
      .optional()
      .describe("The release name to render with. Default: that of the running operator, or `gardener-operator`."),
    manifests: z.array(path).min(1).optional().describe("Files that hold the chart already rendered, in its place."),
  })
  .refine(
    ({ manifests, chart, chartVersion, releaseName, values }) =>
      !manifests || !(chart || chartVersion || releaseName || Object.keys(values).length > 0),
    {
      path: ["manifests"],
      error: "cannot stand beside chart, chartVersion, releaseName or values",
      params: { fix: "Keep either the rendered manifests, or the chart with its settings." },
    },
  );

export const gardenSectionSchema = z
  .strictObject({
    cluster: clusterRefSchema,
    manifest: path.describe("The file that holds the Garden. It may also hold Extensions, ConfigMaps and Secrets."),
    extensions: z.array(path).default([]).describe("Further files, which hold the operator's Extensions."),
    secrets: z
      .record(objectName, z.record(secretKeySchema, secretRefSchema))
      .default({})
      .describe("Secrets of namespace `garden`, such as those for backup and DNS: name, then key, then its source."),
    operator: operatorSchema.prefault({}).describe("Where gardener-operator comes from."),
    new: z.boolean().default(false).describe("Allows the stack to create the Garden with fresh keys and no data."),
    migrateFrom: migrateFromSchema.optional().describe("The legacy control plane whose keys and data the Garden gets."),
    timeoutSeconds: z
      .number()
      .positive()
      .default(1800)
      .describe("How long the operator may take to start, and then to make the Garden ready."),
  })
  .refine((garden) => !(garden.new && garden.migrateFrom), {
    path: ["new"],
    error: "cannot stand beside migrateFrom",
    params: { fix: "Remove new: a migrated Garden keeps the keys and data of the legacy control plane." },
  })
  .optional()
  .describe("gardener-operator and its Garden.");

export type GardenSection = NonNullable<z.infer<typeof gardenSectionSchema>>;

/** The operator's chart with every default filled in. */
export interface ChartSource {
  /** An absolute path, or an address. */
  readonly chart: string;
  readonly version: string | undefined;
  readonly releaseName: string;
  readonly values: Readonly<Record<string, unknown>>;
}

export type ChartCrds = { readonly crds: readonly KubeObject[] } | { readonly problem: string };
