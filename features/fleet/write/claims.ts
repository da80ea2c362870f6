// Two runs must not both fill the last place in a wave. So a run claims its Shoots, lists again, removes every other
// run's claim, and writes a Shoot only while its own claim is on it. Of two runs, at least one lists after the other has
// claimed: it either counts the other's write, or makes it fail. No lock is left for a killed run to hold.
import { randomUUID } from "node:crypto";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { type KubeObject, type ObjectRef, objectPath } from "../../../objects/kube-object";
import { rolloutMarkOf, rolloutPatch, STACK } from "../plan/marks";
import { type PlannedWrite, whyOutdated } from "../plan/planned-write";
import { patchMetadata, setRolloutMark } from "./stored-object";

export interface SeenClaims {
  readonly own: ReadonlyMap<string, KubeObject>;
  readonly foreign: readonly KubeObject[];
  /** A run that began after this one is at work. Only one of the two should go on. */
  readonly superseded: boolean;
}

export class Claims {
  /** Sorts by the time at which the run began. */
  readonly token = `${new Date().toISOString()} ${randomUUID().slice(0, 8)}`;
  /** Those of the first look, until they are removed. They may be a killed run's, whatever its clock said. */
  #leftovers: Map<string, string | undefined> | undefined;

  constructor(
    private readonly client: KubeClient,
    private readonly stack: string,
  ) {}

  among(marked: readonly KubeObject[]): SeenClaims {
    const claimOf = (shoot: KubeObject): string | undefined => rolloutMarkOf(shoot).claim;
    const claimed = marked.filter((shoot) => claimOf(shoot) !== undefined && !shoot.metadata.deletionTimestamp);
    const foreign = claimed.filter((shoot) => claimOf(shoot) !== this.token);
    this.#leftovers ??= new Map(foreign.map((shoot) => [objectPath(shoot.metadata), claimOf(shoot)]));
    const isNew = (shoot: KubeObject): boolean => this.#leftovers?.get(objectPath(shoot.metadata)) !== claimOf(shoot);
    return {
      own: new Map(claimed.filter((it) => !foreign.includes(it)).map((shoot) => [objectPath(shoot.metadata), shoot])),
      foreign,
      superseded: foreign.some((shoot) => isNew(shoot) && (claimOf(shoot) ?? "") > this.token),
    };
  }

  /** Gives the reason if the plan no longer holds for the Shoot. Another run's claim stays, for the next look to find. */
  take(ref: ObjectRef, planned: PlannedWrite): Promise<string | undefined> {
    return retryOnConflict(async () => {
      const stored = await this.client.get(kinds.shoot, ref);
      const outdated = whyOutdated(planned, stored, this.stack);
      if (!stored || outdated) return outdated;
      if (stored.metadata.deletionTimestamp) return "it is being deleted";
      const { roll, claim = this.token } = rolloutMarkOf(stored);
      const { labels, annotations } = rolloutPatch({ roll, claim });
      await patchMetadata(this.client, kinds.shoot, stored, {
        labels,
        annotations: { ...annotations, [STACK]: this.stack },
      });
      return undefined;
    });
  }

  async remove(shoot: KubeObject): Promise<void> {
    await setRolloutMark(this.client, shoot, { roll: rolloutMarkOf(shoot).roll });
    this.#leftovers?.delete(objectPath(shoot.metadata));
  }
}
