import { ApiError, ClusterError, hasStatus, isPassing } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { type Finding, isError } from "../../../findings/finding";
import { objectPath } from "../../../objects/kube-object";
import type { SecretWrite } from "../plan/plan-credentials";
import type { SeedCredentialsPlan } from "../read/plan-seed-credentials";

const maxRounds = 4;
const parallelWrites = 16;

export interface MendOptions {
  readonly client: Pick<KubeClient, "mergePatch">;
  /** Lists afresh and decides. */
  readonly plan: () => Promise<SeedCredentialsPlan>;
  readonly progress: (message: string) => void;
}

export interface Mended {
  /** `namespace/name` of the secrets that were written. */
  readonly updated: readonly string[];
  /** Why some secret is still stale: first the writes that failed, then the errors of the last plan. */
  readonly errors: readonly Finding[];
}

/**
 * Plans and writes until a plan has nothing left to write, so a conflict, or a rotation during the run, is settled by
 * the next round. A secret that cannot be written stops no other.
 */
export async function mendCredentials({ client, plan, progress }: MendOptions): Promise<Mended> {
  const updated = new Set<string>();
  const failures = new Map<string, ClusterError>();
  for (let round = 0; ; round++) {
    const { writes, findings } = await plan();
    const open = writes.filter(({ target }) => !isFinal(failures.get(objectPath(target))));
    if (open.length === 0 || round === maxRounds) {
      const failed = writes.map((write) => notWritten(write, failures.get(objectPath(write.target))));
      return { updated: [...updated].sort(), errors: [...failed, ...findings.filter(isError)] };
    }
    const queue = open.entries();
    const lane = async (): Promise<void> => {
      for (const [index, write] of queue) {
        if (index % 100 === 0) progress(`updating machine class secret ${index + 1} of ${open.length}`);
        const path = objectPath(write.target);
        failures.delete(path);
        try {
          if (await patch(client, write)) updated.add(path);
        } catch (error) {
          if (!(error instanceof ClusterError)) throw error;
          failures.set(path, error);
          // A server that has gone silent costs each lane one timeout, not each secret.
          if (!(error instanceof ApiError)) return;
        }
      }
    };
    await Promise.all(Array.from({ length: parallelWrites }, lane));
  }
}

/** False if the secret has vanished. The precondition keeps us from putting back keys that someone has just removed. */
async function patch(client: MendOptions["client"], { target, changes }: SecretWrite): Promise<boolean> {
  const body = { metadata: { resourceVersion: target.resourceVersion }, data: Object.fromEntries(changes) };
  return (await client.mergePatch(kinds.secret, target, body)) !== undefined;
}

function isFinal(error: ClusterError | undefined): boolean {
  return error !== undefined && !isPassing(error) && !hasStatus(error, 409);
}

function notWritten({ target, changes }: SecretWrite, error: ClusterError | undefined): Finding {
  const { cause, fix } = explain(error);
  const message = `it is still stale in ${[...changes.keys()].sort().join(", ")}: ${cause}`;
  return { code: "credentials-write-failed", severity: "error", subject: objectPath(target), message, fix };
}

/** The server's own words are left out: validation, policies and webhooks may quote the data that they refuse. */
function explain(error: ClusterError | undefined): { cause: string; fix: string } {
  if (!error || hasStatus(error, 409)) {
    const fix = "Run again. If it persists, find the controller or webhook that keeps changing this secret.";
    return { cause: `it was not current after ${maxRounds} rounds of writes`, fix };
  }
  if (!(error instanceof ApiError)) return { cause: error.message, fix: "Run again." };
  return {
    cause: `the patch was refused with status ${error.status} (the answer is not shown, since it may quote a value)`,
    fix: "Check that the kubeconfig's user may patch secrets there, and that no admission policy or webhook forbids it.",
  };
}
