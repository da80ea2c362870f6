import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { valueAt } from "../../../input/document";
import { groupBy } from "../../../input/group-by";
import type { LiveFleet } from "../plan/inputs";
import { listIfAllowed } from "./list-if-allowed";
import { readSeed } from "./read-seed";

/** A seed as a forecast reads it, and the names of its machine classes, for the pools that have no Machine. */
export async function readSeedWithClasses(source: ObjectSource): Promise<LiveFleet> {
  const fleet = await readSeed(source);
  const wanted = await namesIn(source, "machineDeployment", ["spec", "template", "spec", "class", "name"]);
  const names = groupBy(
    wanted.length > 0 ? wanted : await namesIn(source, "machineClass", ["metadata", "name"]),
    ([namespace]) => namespace,
  );
  const shoots = fleet.shoots.map((it) => ({ ...it, classNames: names.get(it.namespace)?.map(([, name]) => name) }));
  return { ...fleet, shoots };
}

function namesIn(source: ObjectSource, kind: keyof typeof kinds, path: string[]): Promise<[string, string][]> {
  return listIfAllowed(source, kinds[kind], {}, (object): [string, string] | undefined => {
    const name = valueAt(object, path);
    return typeof name === "string" ? [object.metadata.namespace ?? "", name] : undefined;
  });
}
