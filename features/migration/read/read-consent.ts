import type { Consent } from "../../shared/plan/consent";
import type { NewSide } from "../plan/next-rollback";
import { consentAfterHandwork, mayNeedConsent, rollbackConsent } from "../plan/rollback-consent";
import type { Seen } from "../plan/verification";
import { readGatewayAccess } from "./garden-access";
import { GardenClient, seen } from "./garden-client";
import { readContents, readSeeds } from "./garden-content";
import type { Migration } from "./migration";
import { newKubeApiServer } from "./read-new-side";
import type { Position } from "./read-state";

/** What the user must approve before a rollback goes on, if anything. */
export async function readConsent(
  migration: Migration,
  { record, garden }: Position,
  { workloads }: NewSide,
): Promise<Consent | undefined> {
  if (!record?.cutOver || !mayNeedConsent(record)) return undefined;
  const closed = workloads.some(({ name, replicas }) => name === newKubeApiServer && replicas === 0);
  if (record.rollback && (closed || !garden)) return undefined;
  const known = rollbackConsent(record) ?? consentAfterHandwork(record, garden);
  if (known || !(garden ?? record.verified) || !migration.clusters.kubeconfig(migration.cluster)) return known;
  const ask = <T>(read: (client: GardenClient) => Promise<T>): Promise<Seen<T>> =>
    seen(readGatewayAccess(migration).then((access) => GardenClient.with("new garden", access, read)));
  // A garden that failed its verification may not answer, and is not waited for at each step of the way back.
  if (!record.verified) return record.rollback ? undefined : rollbackConsent(record, await ask(readSeeds));
  return rollbackConsent(record, ...(await Promise.all([ask(readSeeds), ask(readContents)])));
}
