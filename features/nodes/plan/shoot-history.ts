import type { Diagnosis } from "../../../findings/finding";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { ShootState } from "../../../objects/shoot-state";
import type { LiveShoot } from "../../forecast/plan/inputs";
import { poolHashesInShootState } from "./carried-state";
import { gardenletActivity, stopGardenletAdvice } from "./gardenlet-activity";
import { appliedRecords, type LiveNamespace } from "./live-namespace";
import { isMigrated } from "./readiness";

/** Where a shoot comes from, if the landscape file says that it was elsewhere. */
export type Provenance =
  | {
      readonly kind: "seed";
      readonly cluster: string;
      readonly state: LiveNamespace;
      readonly live: LiveShoot | undefined;
    }
  | { readonly kind: "shoot-state"; readonly shootState: ShootState | undefined };

/** What a shoot's nodes run on now, wherever that is recorded. */
export interface History {
  readonly live: LiveShoot;
  readonly configs: readonly LiveConfig[];
  readonly records: Readonly<Record<string, string>>;
  readonly problems: readonly Diagnosis[];
}

/**
 * The secret is written before any config, so once this seed has a config its secret is the current one. Until then
 * the old place is believed, even over a secret that an earlier stay left here.
 */
export function historyOf(live: LiveShoot, state: LiveNamespace, provenance: Provenance | undefined): History {
  const here = { live, configs: state.configs, records: appliedRecords(state.configs), problems: [] };
  const arrived = state.configs.some((config) => !isMigrated(config));
  switch (provenance?.kind) {
    case undefined:
      return here;
    case "shoot-state": {
      if (arrived) return here;
      if (!provenance.shootState) return { ...here, problems: [shootStateMissing] };
      // An empty secret, not none: the shoot has nodes, and its pools must not pass for new ones.
      const poolHashes = poolHashesInShootState(provenance.shootState) ?? live.poolHashes ?? "";
      return { ...here, live: { ...live, poolHashes } };
    }
    case "seed": {
      const { state: old, live: oldLive } = provenance;
      const secrets = [live.poolHashes, oldLive?.poolHashes];
      return {
        live: {
          ...live,
          poolHashes: (arrived ? secrets : secrets.toReversed()).find((text) => text !== undefined),
          worker: live.worker ?? (arrived ? undefined : oldLive?.worker),
          machines: arrived || live.machines?.length ? live.machines : oldLive?.machines,
        },
        configs: [...state.configs, ...old.configs],
        records: { ...appliedRecords(old.configs), ...here.records },
        problems: moveProblems(provenance.cluster, old, state, arrived),
      };
    }
  }
}

const shootStateMissing = {
  code: "shoot-state-missing",
  message: "restoreFrom has no ShootState of this namespace and name",
  fix: "Name the file or garden cluster that holds it. Without it, pools on hash version 1 would roll.",
} as const;

function moveProblems(
  cluster: string,
  old: LiveNamespace,
  state: LiveNamespace,
  arrived: boolean,
): History["problems"] {
  const uid = state.cluster?.metadata.uid;
  if (uid !== undefined && uid === old.cluster?.metadata.uid) {
    const message = `migrateFrom names "${cluster}", which is this very seed`;
    return [{ code: "move-to-same-seed", message, fix: "Name the seed that the shoot leaves, or remove migrateFrom." }];
  }
  if (!arrived && old.configs.length === 0 && !old.poolHashes) {
    const message = `"${cluster}" has neither OperatingSystemConfigs nor a pool-hashes secret of this shoot`;
    return [{ code: "move-source-empty", message, fix: "Name the seed that the shoot is on, or use restoreFrom." }];
  }
  const activity = old.cluster && old.configs.some((config) => !isMigrated(config)) && gardenletActivity(old.cluster);
  if (!activity) return [];
  const message = `a gardenlet reconciles the shoot on "${cluster}": ${activity}`;
  return [{ code: "gardenlet-active", message, fix: stopGardenletAdvice }];
}
