import { error, type Finding, isError } from "../../../findings/finding";
import { FindingsError, valueOrThrow } from "../../../findings/findings-error";
import type { GardenFiles } from "../../garden/plan/garden-objects";
import { type Access, accessOf } from "../../garden/plan/kubeconfig";
import { readGardenFiles } from "../../garden/read/read-garden";
import type { PlanContext } from "../../shared/section";
import { convertKeys } from "../plan/convert-keys";
import type { KeyData } from "../plan/key-formats";
import { describeSource, keySources, secretNames } from "../plan/key-sources";
import type { LegacyObjects } from "../plan/preflight-input";
import { targetGardenOf } from "../plan/target-garden";
import { type Migration, readLookup, secretOf } from "../read/migration";
import { readLegacy } from "../read/read-legacy";

/** What a rehearsal takes from the landscape and the legacy cluster. */
export interface Setting extends Pick<Migration, "from" | "target"> {
  readonly files: GardenFiles;
  readonly legacy: LegacyObjects;
  /** Those that the preparation would import. One that it would refuse is absent, and has a finding. */
  readonly keys: Readonly<Record<string, KeyData>>;
  readonly admin: Access | undefined;
  readonly findings: readonly Finding[];
}

/** It reads the legacy namespace alone, so the operator's cluster need not exist yet. */
export async function readSetting(context: PlanContext): Promise<Setting> {
  const { landscape, now } = context;
  const { garden: section, gardenerVersion = "" } = landscape.spec;
  const from = section?.migrateFrom;
  if (!section || !from) {
    const fix = 'Name the landscape file of the migration, or have one written by "shootwright draft".';
    const finding = error("garden-missing", "landscape", "it has no garden section with migrateFrom", fix);
    throw new FindingsError([{ ...finding, location: landscape.locate(["garden"]) }]);
  }
  const files = valueOrThrow(readGardenFiles(landscape, section));
  const target = targetGardenOf(files.garden.object, gardenerVersion);
  const migration = { ...context, cluster: section.cluster, from, target };
  const legacy = await readLegacy(migration, undefined);
  const sources = keySources(from, legacy.servers);
  const lookup = await readLookup(migration, [...secretNames(sources), ...secretOf(from.adminKubeconfig)]);
  const converted = convertKeys({ from, target, servers: legacy.servers, sources, lookup, now });
  const findings = converted.findings.filter(isError);
  const admin = accessOf(lookup(from.adminKubeconfig));
  if (admin?.certificate && admin.key && admin.authority)
    return { from, target, files, legacy, keys: converted.keys, admin, findings };
  const message = `${describeSource(from.adminKubeconfig)} is not a kubeconfig with an inline CA and client certificate`;
  findings.push(error("admin-kubeconfig", "legacy garden", message, "Name one under migrateFrom.adminKubeconfig."));
  return { from, target, files, legacy, keys: converted.keys, admin: undefined, findings };
}
