import type { KubeObject } from "../../../objects/kube-object";
import { type Consent, consentTo } from "../../shared/plan/consent";
import { someOf } from "../../shared/plan/some-of";
import type { MigrationRecord } from "./migration-record";
import type { SeedState } from "./next-switch";
import { writesDns } from "./target-garden";
import type { Seen } from "./verification";

type Seeds = Seen<Readonly<Record<string, SeedState>>>;

/** By resource: a digest of its objects' names and versions. A resource without objects is left out. */
export type Contents = Readonly<Record<string, string>>;

/**
 * What a rollback must be allowed to lose. `seeds` and `contents` are the new garden's, if it was asked: someone may
 * have moved DNS by hand ahead of the switch, or used the gateway's address.
 */
export function rollbackConsent(
  record: MigrationRecord | undefined,
  seeds?: Seeds,
  contents?: Seen<Contents>,
): Consent | undefined {
  if (!record?.cutOver || !mayNeedConsent(record)) return undefined;
  return consentFor(record, signOfUse(record, seeds) ?? signOfWrites(record, contents));
}

/** The record knows nothing of a migration that was finished with kubectl, and its garden may be down by now. */
export function consentAfterHandwork(record: MigrationRecord, garden: KubeObject | undefined): Consent | undefined {
  if (!garden || record.rollback) return undefined;
  const what = !record.cutOver?.copiedAt ? "was created" : writesDns(garden) && "was given its DNS settings";
  return consentFor(record, what ? `the Garden ${what} by hand, so clients may have used it` : undefined);
}

function consentFor({ id, cutOver }: MigrationRecord, why: string | undefined): Consent | undefined {
  if (!cutOver || why === undefined) return undefined;
  const reason = `${why}. A rollback loses all that was written there since ${cutOver.startedAt}`;
  return consentTo("rollback", "garden", reason, [id, cutOver.startedAt]);
}

/** A rollback that began with nothing to lose asks again for as long as the new garden takes writes. */
export function mayNeedConsent({ rollback }: MigrationRecord): boolean {
  return !rollback || (rollback.unapproved === true && !rollback.finishedAt);
}

const silent = "the new garden cannot be asked whether clients have used it";

function signOfUse({ cutOver, verified, switch: switched }: MigrationRecord, seeds?: Seeds): string | undefined {
  const beats = ([name, { heartbeat }]: [string, SeedState]): boolean => {
    const before = verified?.heartbeats[name];
    return (
      Date.parse(heartbeat) > Date.parse(cutOver?.sealedAt ?? "") || (before !== undefined && heartbeat !== before)
    );
  };
  if (switched || (seeds && "value" in seeds && Object.entries(seeds.value).some(beats))) {
    return "clients have used the new garden";
  }
  // A garden that never passed the verification is not known to have served anyone.
  return seeds && "fault" in seeds && verified ? silent : undefined;
}

function signOfWrites({ verified }: MigrationRecord, contents?: Seen<Contents>): string | undefined {
  if (!verified || !contents) return undefined;
  if ("fault" in contents) return silent;
  const before = verified.contents;
  if (!before) return "the record does not say what the new garden held when it was verified";
  const changed = Object.keys({ ...before, ...contents.value }).filter((each) => before[each] !== contents.value[each]);
  return changed.length > 0 ? `the new garden's ${someOf(changed)} were written since the verification` : undefined;
}
