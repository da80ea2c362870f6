import { z } from "zod";
import type { FieldPath } from "../findings/field-path";
import type { Problem } from "../findings/problem";
import { parseVersion } from "../gardener/version";
import { holdsPlaceholder } from "../input/placeholders";
import { addressBits, type Cidr, cidrSchema, cidrsOverlap, parseCidr } from "../objects/cidr";
import { unparsedVersion } from "../objects/fields";
import { clusterRefSchema } from "./cluster-entry";

const cidrText = cidrSchema.transform(({ text }) => text);

const subnetSchema = z.strictObject({
  cidr: cidrText.describe("A range for pods."),
  hostPrefix: z.int().describe("The prefix length of each node's share of it."),
});

const releaseSchema = z.strictObject({
  version: unparsedVersion
    .refine((text) => parseVersion(text) !== undefined, { error: 'is not a version such as "4.7.0"' })
    .describe("Decides the order: nodes first on an upgrade, masters first on a downgrade."),
  image: z
    .string()
    .regex(/^\S+$/, "must be an image reference")
    .refine((text) => !holdsPlaceholder(text), {
      error: "holds a placeholder that was not filled in",
      params: { code: "unrendered-template", fix: "Write the image's reference." },
    })
    .describe("The OVN-Kubernetes image of that version."),
});

const entryFields = z.strictObject({
  cluster: clusterRefSchema,
  clusterNetwork: z.array(subnetSchema).min(1).describe("The pod ranges, the primary family first."),
  serviceNetwork: z
    .array(cidrText)
    .min(1)
    .describe("One service range, or one of each family for dual stack, the primary family first."),
  release: releaseSchema.optional().describe("What both workloads are to run. Default: as it is."),
  timeoutSeconds: z.int().positive().default(3600).describe("How long each rollout may take."),
  hungAfterSeconds: z
    .int()
    .positive()
    .default(600)
    .describe("How long the nodes' rollout must stand still to count as hung."),
});

export type NetworkEntry = z.infer<typeof entryFields>;
export type Subnet = z.infer<typeof subnetSchema>;
export type Release = z.infer<typeof releaseSchema>;
export type Networks = Pick<NetworkEntry, "clusterNetwork" | "serviceNetwork">;

export const networkEntrySchema = entryFields.superRefine((entry, context) => {
  for (const fault of rangeFaults(entry)) report(context, fault);
});

export const networksSectionSchema = z
  .array(networkEntrySchema)
  .superRefine((entries, context) => {
    for (const [index, { cluster }] of entries.entries()) {
      if (entries.findIndex((other) => other.cluster === cluster) === index) continue;
      const problem = { message: "is listed under networks twice", fix: "Keep one entry for each cluster." };
      report(context, { path: [index, "cluster"], code: "network-duplicate", ...problem });
    }
  })
  .default([])
  .describe("Clusters that run OVN-Kubernetes, with the IP families and the release that each is to have.");

type Range = Cidr & { readonly path: FieldPath };

function report(context: z.RefinementCtx, { path, code, message, fix }: Problem): void {
  context.addIssue({ code: "custom", path: [...path], message, params: { code, fix } });
}

function rangeFaults({ clusterNetwork, serviceNetwork }: Networks): Problem[] {
  const range = (text: string, ...path: FieldPath): Range[] => {
    const cidr = parseCidr(text);
    return cidr ? [{ ...cidr, path }] : [];
  };
  const pods = clusterNetwork.flatMap(({ cidr }, index) => range(cidr, "clusterNetwork", index, "cidr"));
  const services = serviceNetwork.flatMap((cidr, index) => range(cidr, "serviceNetwork", index));
  return [
    ...overlaps([...pods, ...services]),
    ...familyFaults(pods, services),
    ...clusterNetwork.flatMap(hostPrefixFaults),
  ];
}

function overlaps(ranges: readonly Range[]): Problem[] {
  return ranges.flatMap((range, index) => {
    const earlier = ranges.slice(0, index).find((other) => cidrsOverlap(range, other));
    if (!earlier) return [];
    const message = `overlaps ${earlier.text} in ${String(earlier.path[0])}`;
    return [{ path: range.path, code: "cidr-overlap", message, fix: "Choose ranges that share no address." }];
  });
}

function familyFaults(pods: readonly Range[], services: readonly Range[]): Problem[] {
  const repeated = services.find(({ family }, index) => services.slice(0, index).some((s) => s.family === family));
  if (repeated) {
    const message = `is a second ${repeated.family} service range`;
    return [{ path: repeated.path, code: "service-range-count", message, fix: "Keep one range of each family." }];
  }
  const unmatched = (ranges: readonly Range[], others: readonly Range[], otherList: string): Problem[] =>
    ranges
      .filter(({ family }) => others.length > 0 && !others.some((other) => other.family === family))
      .map(({ path, family }) => ({
        path,
        code: "ip-families-differ",
        message: `is ${family}, but ${otherList} has no ${family} range`,
        fix: "Give clusterNetwork and serviceNetwork the same families.",
      }));
  return [...unmatched(pods, services, "serviceNetwork"), ...unmatched(services, pods, "clusterNetwork")];
}

function hostPrefixFaults({ cidr, hostPrefix }: Subnet, index: number): Problem[] {
  const range = parseCidr(cidr);
  if (!range) return [];
  const longest = addressBits[range.family] - 2;
  if (hostPrefix >= range.prefix && hostPrefix <= longest) return [];
  return [
    {
      path: ["clusterNetwork", index, "hostPrefix"],
      code: "host-prefix-invalid",
      message: hostPrefix > longest ? "leaves a node no address for pods" : `gives each node more than all of ${cidr}`,
      fix:
        range.family === "IPv6"
          ? "Give 64, in a range larger than /64."
          : `Give a length above the range's own (${range.prefix}) and of at most ${longest}.`,
    },
  ];
}
