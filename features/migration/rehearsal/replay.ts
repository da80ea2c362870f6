import { FindingsError } from "../../../findings/findings-error";
import { type BackupFile, type BackupSet, checkGap } from "../plan/rehearsal/backup-set";
import { type Change, damaged, readDelta } from "./backup-files";
import type { EtcdClient } from "./etcd-client";

type Transaction = readonly [revision: number, changes: readonly Change[]];

const mostUnderWay = 100;

/** Gives each revision of the deltas a transaction of its own, so that every key ends with its original revisions. */
export async function replay(
  etcd: EtcdClient,
  { full, deltas }: BackupSet,
): Promise<{ revision: number; events: number }> {
  let [revision, events] = [await etcd.revision(), 0];
  const checkEnd = (file: BackupFile): void => {
    if (revision < file.to) throw damaged(file, `it ends at revision ${revision}, and its name says ${file.to}`);
  };
  checkEnd(full);
  for (const delta of deltas) {
    // A full snapshot may hold more than its name says.
    const due = [...(await readDelta(delta))].filter(([next]) => next > revision);
    const gaps = due.flatMap(([next], index) => checkGap(delta, due[index - 1]?.[0] ?? revision, next));
    if (gaps.length > 0) throw new FindingsError(gaps.slice(0, 1));
    for (let done = 0; done < due.length; ) {
      for (const reached of await applyInOrder(etcd, due.slice(done, done + mostUnderWay))) {
        const [next, changes = []] = due[done++] ?? [];
        if (reached !== next)
          throw damaged(delta, `its revision ${next} became ${reached}, so it does not continue ${full.name}`);
        revision = reached;
        events += changes.length;
      }
    }
    checkEnd(delta);
  }
  return { revision, events };
}

/**
 * Applies the first transaction and as many after it as it can, and gives the revision that each has reached.
 *
 * A round trip for each would take most of a restore's time, so they are sent at once. etcd may take them in any order.
 * Each therefore holds only if a key that the one before it puts has that one's revision, and otherwise does nothing.
 */
async function applyInOrder(etcd: EtcdClient, transactions: readonly Transaction[]): Promise<number[]> {
  const sent: Promise<number | undefined>[] = [];
  let after: { key: string; revision: number } | undefined;
  for (const [revision, changes] of transactions) {
    sent.push(etcd.apply(changes, after));
    const put = changes.find(({ value }) => value !== undefined);
    if (!put) break;
    after = { key: put.key, revision };
  }
  return (await Promise.all(sent)).filter((reached) => reached !== undefined);
}
