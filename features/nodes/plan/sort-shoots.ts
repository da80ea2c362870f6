import type { ShootGroup } from "../../../config/seed";
import { error, type Finding } from "../../../findings/finding";
import { objectPath } from "../../../objects/kube-object";
import type { ShootManifest } from "../../../objects/manifests";
import type { FleetInput, LiveFleet, LiveShoot } from "../../forecast/plan/inputs";
import { shootName } from "../../forecast/plan/pool-view";
import { seedLabel } from "../../shared/plan/seed-label";
import { OWNER_LABEL } from "./marks";
import { errorAbout } from "./plan-shoot-nodes";

export interface ListedShoot {
  readonly group: ShootGroup;
  readonly manifest: ShootManifest;
}

export interface Matched extends ListedShoot {
  readonly live: LiveShoot;
}

export interface SeedContents {
  readonly cluster: string;
  readonly fleet: LiveFleet;
  /** The namespaces that hold configs with our label. */
  readonly marked: ReadonlySet<string>;
  /** Those of them that another stack has written last. */
  readonly othersOwn: ReadonlySet<string>;
  readonly listed: readonly ListedShoot[];
  /** Listed under other seeds, as moving away from this one. */
  readonly leaving: readonly ListedShoot[];
  /** Every manifest could be read, so a shoot that is not listed has none. */
  readonly complete: boolean;
  /** A manifest that could not be read may be an owned shoot's, which must not be forecast as gardenlet's. */
  readonly mayHideOwned: boolean;
}

export interface SortedShoots {
  readonly owned: readonly Matched[];
  readonly handedBack: readonly Matched[];
  /** All others, which are only forecast. */
  readonly gardenlet: FleetInput;
  readonly findings: readonly Finding[];
}

/** Sorts a seed's shoots by who writes their node configuration. */
export function sortShoots(contents: SeedContents): SortedShoots {
  const { cluster, fleet, marked, othersOwn, listed, leaving, complete, mayHideOwned } = contents;
  const liveById = new Map(fleet.shoots.map((live) => [objectPath(live.shoot.metadata), live]));
  const match = (shoots: readonly ListedShoot[]): Matched[] =>
    shoots.flatMap((shoot) => {
      const live = liveById.get(shoot.manifest.id);
      return live ? { ...shoot, live } : [];
    });
  const byStack = listed.filter(({ group }) => group.owner === "stack");
  const byGardenlet = listed.filter(({ group }) => group.owner === "gardenlet");
  const owned = match(byStack);
  const handedBack = match(byGardenlet).filter(({ live }) => marked.has(live.namespace));
  const claimed = new Set([...owned, ...handedBack, ...match(leaving)].map(({ live }) => live.namespace));
  // The Cluster of a shoot that has left may be gone already.
  const isLeaving = (namespace: string): boolean =>
    leaving.some(({ manifest }) => namespace.endsWith(`--${manifest.shoot.metadata.name}`));
  const withCluster = new Set(fleet.shoots.map(({ namespace }) => namespace));
  const orphans = [...marked].filter(
    (name) => !claimed.has(name) && !othersOwn.has(name) && (withCluster.has(name) || !isLeaving(name)),
  );
  const homeless = byStack.filter(({ manifest: { id } }) => !liveById.has(id) && !fleet.unreadable.includes(id));
  const others = mayHideOwned ? match(byGardenlet).map(({ live }) => live) : fleet.shoots;
  return {
    owned,
    handedBack,
    gardenlet: {
      live: { ...fleet, shoots: others.filter(({ namespace }) => !claimed.has(namespace) && !marked.has(namespace)) },
      manifests: byGardenlet
        .map(({ manifest }) => manifest)
        .filter(({ id }) => !claimed.has(liveById.get(id)?.namespace ?? "")),
      newShoots: byGardenlet
        .filter(({ group, manifest }) => group.new.includes(manifest.id))
        .map(({ manifest }) => shootName(manifest.shoot)),
    },
    findings: [
      ...homeless.map(({ manifest }) => clusterMissing(cluster, manifest)),
      ...(complete && fleet.unreadable.length === 0 ? orphans.map((namespace) => orphaned(cluster, namespace)) : []),
    ],
  };
}

function clusterMissing(cluster: string, manifest: ShootManifest): Finding {
  return errorAbout(manifest, {
    code: "cluster-object-missing",
    message: `${seedLabel(cluster)} has no Cluster object for a Shoot of this namespace and name`,
    fix: manifest.shoot.metadata.namespace
      ? "Check metadata.namespace and the seed. Without a Cluster, no OS extension acts on the shoot's configs."
      : "Add metadata.namespace: the Shoot has none.",
  });
}

function orphaned(cluster: string, namespace: string): Finding {
  const message = `namespace ${namespace} holds OperatingSystemConfigs of a Shootwright stack, but no manifest of its Shoot is listed`;
  const fix =
    "If they are another stack's, give `shootwright plan` the name of yours with --stack. Otherwise check the patterns under `manifests`. " +
    "To give the shoot up, list it with owner: gardenlet for one run; " +
    `if it is gone for good, delete the configs labelled ${OWNER_LABEL}.`;
  return error("configs-without-manifest", seedLabel(cluster), message, fix);
}
