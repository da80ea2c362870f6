import type { Finding } from "../../../findings/finding";
import type { HashVersion } from "../../../gardener/version-table";
import type { Shoot } from "../../../objects/shoot";
import type { AdmittedChange, Manifest } from "./inputs";

export const VERDICTS = ["roll", "drain", "remove", "shrink", "unknown", "create", "live", "none"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Whether the verdict needs approval, unless it is under way. */
export function isDisruptive(verdict: Verdict): boolean {
  return replacesNodes(verdict) || verdict === "remove" || verdict === "shrink";
}

/** Whether each node of a pool that stays is, or may be, replaced or drained. */
export function replacesNodes(verdict: Verdict): boolean {
  return verdict === "roll" || verdict === "drain" || verdict === "unknown";
}

export type Cause =
  /** A field of the Shoot changes. */
  | "edit"
  | "upgrade"
  | "feature-gate"
  | "lost-secret"
  /** The secret holds a key that the live Shoot does not give. */
  | "stale-secret"
  | "rotation"
  /** An operation annotation asks for it. */
  | "operation"
  /** A maintenance run writes it. */
  | "maintenance"
  | "rename"
  | "shoot-deleted"
  /** The nodes do not match the live Shoot: a reconcile is pending, or this program differs from Gardener. */
  | "drift"
  /** Only the shoot's seed could tell, and it was not read. */
  | "no-seed"
  | "unknown-provider"
  | "unknown-version"
  /** A manifest that matches no live Shoot. */
  | "unmatched";

export interface Reason {
  readonly cause: Cause;
  /** A manifest field such as `spec.provider.workers[cpu].machine.type`, or what changes outside the manifest. */
  readonly field: string;
  /** Null where unset or not known. */
  readonly before: string | null;
  readonly after: string | null;
  /** A sentence, where the three above do not say it all. */
  readonly note?: string;
  /** The beginning of the maintenance window in which it happens, if that is not at once. */
  readonly date?: string;
  /** How to avoid the disruption, where there is a way. */
  readonly advice?: string | undefined;
}

export interface Judgement {
  readonly verdict: Verdict;
  readonly reasons: readonly Reason[];
}

export interface Change<T> {
  readonly before: T | null;
  readonly after: T | null;
}

/** What a disruption costs, summed over the pool's zones. */
export interface Impact {
  /** Those that are replaced, drained or deleted. */
  readonly nodes: number;
  /** The most extra machines at one time. */
  readonly surge: number;
  /** The most nodes that are down at one time. */
  readonly unavailable: number;
  /** About how many creations and drains follow one another in the slowest zone. */
  readonly rounds: number;
}

/** Other ids that the gate looks for among the approvals. */
export interface RelatedIds {
  /** Of the same edit at a time when its lower maximum took nodes. It approves this change too. */
  readonly graver: string | undefined;
  /** Of the same edit to provider settings where their effect is `unknown`. It approves this change too. */
  readonly doubted?: string | undefined;
  /** Of the disruptions that would undo this change. One that is approved has served before, and would serve again. */
  readonly undoing: readonly string[];
}

/** The Shoot of a pool, on both sides of the change. */
export interface Sides {
  /** Undefined if it is not live. */
  readonly stored: Shoot | undefined;
  readonly next: Shoot;
  readonly manifest: Manifest | undefined;
}

/** An entry of `pools` in the JSON output. */
export interface PoolForecast {
  /** `namespace/name` of the Shoot. */
  readonly shoot: string;
  readonly pool: string;
  /** As the landscape or the live Shoot calls it; null where that is not known. `forecastFleet` alone leaves it out. */
  readonly seed?: string | null;
  readonly verdict: Verdict;
  /** `shoot/pool@digest`. It covers this exact change. */
  readonly id: string;
  readonly key: Change<string>;
  readonly hashVersion: Change<HashVersion>;
  readonly reasons: readonly Reason[];
  /** The pool's Machines now (null where none were read), and the bounds that it is scaled within. */
  readonly nodes: { readonly current: number | null; readonly minimum: number; readonly maximum: number };
  /** Nodes go for an earlier change, or for none that was given. It needs no approval. Every forecast sets it. */
  readonly underway?: boolean;
  /** Every forecast sets it. */
  readonly impact?: Impact;
  /** The beginning of the maintenance window that the disruption waits for, or null. `forecastFleet` leaves it out. */
  readonly start?: string | null;
  /** For standing approvals and the report, and not in the JSON output. */
  readonly sides?: Sides | undefined;
  /** For the gate, and not in the JSON output. */
  readonly related?: RelatedIds | undefined;
}

/** An entry of `shoots` in the JSON output. */
export interface ShootSummary {
  readonly shoot: string;
  /** The next text of the secret's `pools` key; null where the version has no secret, or a key cannot be known. */
  readonly poolHashes: string | null;
  /** The wanted object names, sorted; null where a key cannot be known. */
  readonly operatingSystemConfigs: readonly string[] | null;
}

/** Of one shoot or of many. A shoot with an error finding has no entry in `pools` or `shoots`. */
export interface Forecast {
  readonly pools: readonly PoolForecast[];
  readonly shoots: readonly ShootSummary[];
  readonly findings: readonly Finding[];
  /** One for each live shoot. Not in the JSON output. */
  readonly changes?: readonly AdmittedChange[] | undefined;
}

export function failedForecast(findings: readonly Finding[]): Forecast {
  return { pools: [], shoots: [], findings };
}

export function joinForecasts(forecasts: readonly Forecast[]): Forecast {
  return {
    pools: forecasts.flatMap(({ pools }) => pools),
    shoots: forecasts.flatMap(({ shoots }) => shoots),
    findings: forecasts.flatMap(({ findings }) => findings),
    changes: forecasts.flatMap(({ changes = [] }) => changes),
  };
}
