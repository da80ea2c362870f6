import { z } from "zod";
import type { ApiRequests } from "./api-requests";
import { groupVersionUrl } from "./api-urls";

const groupsSchema = z.object({
  groups: z.array(z.object({ versions: z.array(z.object({ groupVersion: z.string() })) })),
});
const resourceSchema = z.object({ name: z.string(), kind: z.string(), namespaced: z.boolean() });
const resourcesSchema = z.object({ resources: z.array(resourceSchema) });

/** What the API server says that it serves. No 404 counts as "nothing" here, since a proxy may have sent it. */
export async function servedResources(
  client: ApiRequests,
  apiVersion: string,
): Promise<z.infer<typeof resourceSchema>[]> {
  if (apiVersion.includes("/")) {
    const { groups } = await client.read("list of groups", groupsSchema, "/apis");
    if (!groups.some(({ versions }) => versions.some(({ groupVersion }) => groupVersion === apiVersion))) return [];
  }
  return (await client.read("list of resources", resourcesSchema, groupVersionUrl(apiVersion))).resources;
}
