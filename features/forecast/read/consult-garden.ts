import type { ApiRequests } from "../../../cluster/api-requests";
import type { ObjectSource } from "../../../cluster/object-source";
import type { LiveGarden } from "../plan/live-garden";
import { type AdmittedManifests, admitManifests } from "./admit-manifests";
import { type GardenQuery, readGarden } from "./read-garden";

/** What a garden stores, and what it says of a change. */
export interface Consulted extends AdmittedManifests {
  readonly garden: LiveGarden;
}

/** The source itself if it takes requests, as a cluster does and a file does not. */
export function clientOf(source: ObjectSource | (ObjectSource & ApiRequests)): ApiRequests | undefined {
  return "request" in source ? source : undefined;
}

export async function consultGarden(source: ObjectSource, query: GardenQuery, now: Date): Promise<Consulted> {
  const garden = await readGarden(source, query);
  return { garden, ...(await admitManifests(garden, query, { client: clientOf(source), now })) };
}
