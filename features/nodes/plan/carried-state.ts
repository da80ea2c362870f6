import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import { valueAt } from "../../../input/document";
import type { LiveConfig, ResourceRef } from "../../../objects/operating-system-config";
import { secretText } from "../../../objects/secret-data";
import type { ShootState } from "../../../objects/shoot-state";

/** What an extension kept about one config, and gets back on the new seed. Most keep nothing. */
export interface CarriedState {
  readonly status: Pick<NonNullable<LiveConfig["status"]>, "state" | "resources">;
  /** The objects that `status.resources` refers to. */
  readonly objects: readonly { readonly ref: ResourceRef; readonly object: Readonly<Record<string, unknown>> }[];
}

export function stateInShootState({ spec }: ShootState, name: string, purpose: string): CarriedState {
  const { state, resources } =
    spec.extensions.find(
      (entry) => entry.kind === "OperatingSystemConfig" && entry.name === name && entry.purpose === purpose,
    ) ?? {};
  const objects = (resources ?? []).flatMap(({ resourceRef: ref }) =>
    spec.resources
      .filter((saved) => saved.apiVersion === ref.apiVersion && saved.kind === ref.kind && saved.name === ref.name)
      .map(({ data }) => ({ ref, object: data })),
  );
  return { status: { state, resources }, objects };
}

/** Saved as the secret's data alone, and from Gardener 1.141 wrapped like a Secret. */
export function poolHashesInShootState({ spec }: ShootState): string | undefined {
  const saved = spec.gardener.find(({ name, type }) => name === POOL_HASHES_SECRET && type === "secret");
  return secretText(typeof valueAt(saved, ["data", "pools"]) === "string" ? saved : saved?.data, "pools");
}
