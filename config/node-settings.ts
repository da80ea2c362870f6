import { z } from "zod";

const HOST = String.raw`(?:[a-zA-Z\d](?:[a-zA-Z\d.-]*[a-zA-Z\d])?|\[[\da-fA-F:]+\])(?::\d{1,5})?`;
const SEGMENT = String.raw`/[a-z\d]+(?:(?:\.|__?|-+)[a-z\d]+)*`;
const TAG_AND_DIGEST = String.raw`(?::\w[\w.-]{0,127})?(?:@sha(?:256|384|512):[\da-f]{64,128})?`;
/** `ctr` does not fall back on Docker Hub, so the first part must be one that it takes for a host. */
const NAMES_HOST = "(?=localhost(?:/|$)|[^/]*[.:])";

/** Lower case, as Kubernetes wants it. */
export const DNS_NAME = /^(?=.{1,253}$)[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*$/;

function matching(pattern: string | RegExp, wanted: string): z.ZodString {
  return z.string().regex(typeof pattern === "string" ? new RegExp(`^${pattern}$`) : pattern, {
    error: ({ input }) => `${JSON.stringify(input)} is not ${wanted}`,
  });
}

function image(what: string): z.ZodOptional<z.ZodString> {
  const wanted = "an image with its registry's host, such as registry.example.com/team/image:v1";
  return matching(`${NAMES_HOST}${HOST}(?:${SEGMENT})+${TAG_AND_DIGEST}`, wanted)
    .optional()
    .describe(`${what} Without a tag or digest, it keeps the default tag.`);
}

const imagesSchema = z.strictObject({
  nodeAgent: image("gardener-node-agent."),
  hyperkube: matching(
    `${NAMES_HOST}${HOST}(?:${SEGMENT})+`,
    "a repository without a tag, such as registry.example.com/hyperkube: the tag is each pool's Kubernetes version",
  )
    .optional()
    .describe("The repository that holds the kubelet. The tag is each pool's Kubernetes version."),
  pause: image("The sandbox image of every pod."),
  openTelemetryCollector: image("The log shipper from Gardener 1.136."),
  valitail: image("The log shipper from Gardener 1.71."),
  promtail: image("The log shipper before Gardener 1.71."),
});

const loggingSchema = z.strictObject({
  shootPurposes: z
    .array(z.enum(["evaluation", "development", "production", "infrastructure"]))
    .describe("Nodes of shoots with these purposes ship their logs, as with gardenlet's logging.shootNodeLogging."),
  ingressDomain: matching(DNS_NAME, "a domain name such as ingress.seed.example.com")
    .optional()
    .describe("The seed's ingress domain, under which logs are received. Default: that of the Seed in the Cluster."),
});

/** The `nodes:` block: what gardenlet has built in or reads from its own configuration, so that no API tells it. */
export const nodeSettingsSchema = z
  .strictObject({
    registry: matching(`${NAMES_HOST}${HOST}(?:${SEGMENT})*`, "a registry such as registry.example.com:5000/mirror")
      .optional()
      .describe("A private registry, with an optional path. It replaces the host of every default image."),
    images: imagesSchema.optional().describe("Single images. They win over `registry`."),
    registryCABundle: z
      .string()
      .regex(/-----BEGIN CERTIFICATE-----/, { error: "must hold the PEM text of one or more certificates" })
      .refine((pem) => !pem.includes("PRIVATE KEY"), { error: "holds a private key, which every node would get" })
      .optional()
      .describe("PEM certificates that nodes trust before they pull their first image."),
    agentVersion: matching(/^v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?$/, "a version such as v1.140.5")
      .optional()
      .describe("The version compiled into the node agent, which names its configuration file. Default: Gardener's."),
    logging: loggingSchema.optional().describe("Node logging. Default: off."),
  })
  .describe("Node configuration that neither a manifest nor a cluster tells.");

export type NodeSettings = z.infer<typeof nodeSettingsSchema>;
