import { z } from "zod";
import type { MigrateFrom } from "../../../config/migration";
import { type Finding, info, warning } from "../../../findings/finding";
import { valueAt } from "../../../input/document";
import { someOf } from "../../shared/plan/some-of";
import { type TargetGarden, trustedHosts } from "./target-garden";

const addressField = ["gardenClientConnection", "gardenClusterAddress"];

/** The kinds from which a gardenlet is deployed, and where each keeps the garden's address. */
export const addressPaths = {
  Gardenlet: ["spec", "config", ...addressField],
  ManagedSeed: ["spec", "gardenlet", "config", ...addressField],
  ManagedSeedSet: ["spec", "template", "spec", "gardenlet", "config", ...addressField],
} as const;

export const deployerKinds = ["Gardenlet", "ManagedSeed", "ManagedSeedSet"] as const;

/** An object in the garden from which a gardenlet is deployed, again and again. */
export interface Deployer {
  readonly kind: (typeof deployerKinds)[number];
  readonly name: string;
  readonly namespace: string;
  readonly resourceVersion: string | undefined;
  /** Of its `gardenClusterAddress`, which also goes into the kubeconfig of each extension. */
  readonly host: string | undefined;
  /** A ManagedSeed whose parent's gardenlet can give it a new kubeconfig. */
  readonly bootstraps: boolean;
  /** Its parent does nothing for it until its Shoot is reconciled. */
  readonly awaitsShoot: boolean;
}

const metadataSchema = z.object({
  name: z.string(),
  namespace: z.string().default("garden"),
  resourceVersion: z.string().optional(),
  deletionTimestamp: z.string().optional(),
});
const conditionsSchema = z.array(z.object({ type: z.string(), status: z.string() })).catch([]);

export function deployerOf(kind: Deployer["kind"], object: unknown): Deployer {
  const { name, namespace, resourceVersion, deletionTimestamp } = metadataSchema.parse(valueAt(object, ["metadata"]));
  const address = String(valueAt(object, addressPaths[kind]) ?? "");
  return {
    kind,
    name,
    namespace,
    resourceVersion,
    host: /^(?:\w+:\/\/)?(?:[^@/]*@)?(\[.*\]|[^:/]+)/.exec(address)?.[1]?.toLowerCase(),
    bootstraps:
      kind === "ManagedSeed" && !deletionTimestamp && valueAt(object, ["spec", "gardenlet", "bootstrap"]) !== "None",
    awaitsShoot: conditionsSchema
      .parse(valueAt(object, ["status", "conditions"]))
      .some(({ type, status }) => type === "ShootReconciled" && status === "False"),
  };
}

/** A deployer that the switch gives the new address. */
export interface Redirect extends Deployer {
  /** Its gardenlet is also bootstrapped anew, since the stack has no kubeconfig for its cluster. */
  readonly renew: boolean;
}

interface Move {
  readonly from: MigrateFrom;
  readonly target: TargetGarden;
  /** The name under which clients know the legacy garden. */
  readonly legacyHost: string;
}

export function isWaitedFor(seed: string, { mayBeMissing }: Pick<MigrateFrom, "mayBeMissing">): boolean {
  return !mayBeMissing.includes(`seeds.core.gardener.cloud/${seed}`);
}

export function redirectsOf(deployers: readonly Deployer[], { from, target, legacyHost }: Move): Redirect[] {
  const listed = from.gardenlets.map(({ seed, cluster }) => seed ?? cluster);
  return deployers.flatMap((deployer) => {
    const { name, host, bootstraps } = deployer;
    const renew = bootstraps && !listed.includes(name);
    const stale = !trustedHosts(target).includes(host ?? legacyHost);
    return stale && (host || renew) && isWaitedFor(name, from) ? [{ ...deployer, renew }] : [];
  });
}

export const renewal = { "gardener.cloud/operation": "renew-kubeconfig" } as const;

/** A ManagedSeed without an address gets one too, or it would inherit the old one from its parent's configuration. */
export function redirectPatch({ kind, resourceVersion, renew }: Redirect, target: TargetGarden): object {
  const [, ...path] = addressPaths[kind];
  const spec = path.reduceRight<unknown>((value, field) => ({ [field]: value }), `https://${trustedHosts(target)[0]}`);
  return { metadata: { resourceVersion, ...(renew && { annotations: renewal }) }, spec };
}

export function checkStoredAddresses(redirects: readonly Redirect[], target: TargetGarden): Finding[] {
  const address = `https://${trustedHosts(target)[0]}`;
  const findings = redirects
    .filter(({ host }) => host)
    .map(({ kind, name, host }) =>
      warning(
        "garden-address-stored",
        `${kind} ${name}`,
        `its gardenClusterAddress names ${host}, which the new garden does not serve, so the switch sets it to ${address}`,
        "Make the same change where you keep its manifest, before anything applies that to the new garden.",
      ),
    );
  const renewed = redirects.filter(({ renew }) => renew).map(({ name }) => name);
  if (renewed.length === 0) return findings;
  const message = `the switch has the gardenlet of ${someOf(renewed, 20)} bootstrapped anew at ${address}, by its parent`;
  const fix =
    "Their Shoots must be reconciled at the cut-over. List one under migrateFrom.gardenlets to move it directly.";
  return [...findings, info("managed-seed-renewed", "managed seeds", message, fix)];
}
