import { hasStatus } from "../../../cluster/api-error";
import { type Kind, kinds } from "../../../cluster/kinds";
import type { ListQuery, ObjectSource } from "../../../cluster/object-source";
import { SnapshotSource } from "../../../cluster/snapshot-source";
import type { FieldPath } from "../../../findings/field-path";
import { type Finding, type Location, warning } from "../../../findings/finding";
import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import { providerTypes } from "../plan/extension-releases";
import type { LiveFleet } from "../plan/inputs";
import { LiveFleetBuilder } from "../plan/live-fleet";
import { readReleases } from "./read-releases";
import { explainRefusal } from "./refused-read";

/** What the forecast loses without a kind that it can do without. */
interface Loss {
  readonly code: Finding["code"];
  readonly loss: string;
}

const withoutWorkers: Loss = {
  code: "workers-not-readable",
  loss: "the keys in use are not checked against the forecast's own",
};
const withoutMachines: Loss = { code: "machines-not-readable", loss: "node counts are the pools' bounds" };

function notReadable(source: ObjectSource, { kind, plural, apiVersion }: Kind, { code, loss }: Loss): Finding {
  const message = `${kind}s may not be listed, so ${loss}`;
  return warning(code, source.label, message, `Allow list on ${plural}.${apiVersion.split("/")[0]}.`);
}

/**
 * The shoots of a seed, from one paged list of each kind. Only what the planner needs is kept. An object that cannot
 * be parsed is an error finding for its shoot alone; a failed read throws.
 */
export async function readSeed(source: ObjectSource): Promise<LiveFleet> {
  const builder = new LiveFleetBuilder();
  let failed = false;

  const read = async (kind: Kind, query: ListQuery, lossIfForbidden?: Loss): Promise<Finding[]> => {
    try {
      for await (const object of source.list(kind, query)) {
        if (failed) break;
        const document = source instanceof SnapshotSource ? source.documentOf(object) : undefined;
        builder.add(object, document && ((path: FieldPath): Location => document.locate(path)));
      }
      return [];
    } catch (error) {
      if (lossIfForbidden && hasStatus(error, 403)) return [notReadable(source, kind, lossIfForbidden)];
      failed = true;
      throw error;
    }
  };

  const results = await Promise.allSettled([
    read(kinds.cluster, {}),
    read(kinds.secret, { name: POOL_HASHES_SECRET }),
    read(kinds.worker, { ifServed: true }, withoutWorkers),
    read(kinds.machine, { ifServed: true }, withoutMachines),
  ]);
  // In this order, whichever failed first, so that one fault always gives one message.
  const notices: Finding[] = [];
  for (const result of results) {
    if (result.status === "rejected") throw await explainRefusal(result.reason, source, "seed");
    notices.push(...result.value);
  }
  const fleet = builder.build();
  // What kubectl printed does not say what was asked for.
  const secretsRead = fleet.secretsRead || !(source instanceof SnapshotSource) || source.redacted;
  const releases = await readReleases(source, providerTypes(fleet));
  return { ...fleet, secretsRead, releases, findings: [...notices, ...fleet.findings] };
}
