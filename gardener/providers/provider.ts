// What a provider extension's generateWorkerPoolHash is given, and what it makes of it.
import type { Version } from "../version";
import type { HashVersion } from "../version-table";
import type { Block, Config } from "./block";

export interface DataVolume {
  readonly name: string;
  readonly size: string;
  readonly type?: string | undefined;
  readonly encrypted?: boolean | undefined;
}

/** The settings of a pool that only its provider may hash. Approval ids digest this object, so it gains no field. */
export interface ProviderInputs {
  readonly provider: string;
  readonly encrypted?: boolean | undefined;
  readonly dataVolumes?: readonly DataVolume[] | undefined;
  readonly providerConfig?: Config | undefined;
  /** The parts of the Shoot's `infrastructureConfig` that `hashedInfrastructure` picks. */
  readonly infrastructureConfig?: Config | undefined;
}

export const PROVIDER_FIELDS = ["encrypted", "dataVolumes", "providerConfig", "infrastructureConfig"] as const;
export type ProviderField = (typeof PROVIDER_FIELDS)[number];

/** Hashed names that only the cloud knows. A Worker reports them. */
export interface CloudNames {
  readonly identity?: string | undefined;
  readonly scaleSet?: string | undefined;
  readonly subnet?: string | undefined;
  readonly serverGroup?: string | undefined;
}

export interface ProviderPool extends ProviderInputs {
  readonly kubernetes: Version;
  readonly hashVersion: HashVersion;
  readonly inPlace: boolean;
  /** The Shoot's. */
  readonly annotations?: Readonly<Record<string, string>> | undefined;
  /** Without them, the settings from which a name follows stand in for it. */
  readonly cloud?: CloudNames | undefined;
}

/** One element of the hashed list, with the setting that it comes from. */
export interface Value {
  readonly field: ProviderField;
  readonly text: string;
  /** It changes when the real element does, but is not its text. */
  readonly standIn?: boolean;
}

/** A release from which on an extension hashes in one way. */
export interface Turn {
  readonly release: string;
  /** The minor of Gardener 1.x that it was built on. */
  readonly gardener: number;
  /** The release before which the turn is known not to have come, where that is not `release` itself. */
  readonly earliest?: string;
  /** It does not run on an older Gardener. */
  readonly needsGardener?: boolean;
}

export interface Provider {
  /** In order. The first is the oldest known release. */
  readonly turns: readonly [Turn, ...Turn[]];
  readonly newest: string;
  /** Older releases hash every pool by version 1. */
  readonly hashVersion2From: string;
  /** The first release that is known to fail on a pool at hash version 1. */
  readonly hashVersion1GoneFrom: string;
  /** What the release adds for a pool that is updated by rolling. */
  readonly values: (pool: ProviderPool, release: Version) => Value[];
  /** @default none */
  readonly inPlaceValues?: (pool: ProviderPool) => Value[];
  /** Whether Gardener is left to put the whole `providerConfig` into a version 1 hash. @default true */
  readonly keepsConfigAtVersion1?: (pool: ProviderPool, release: Version) => boolean;
  /** Reads every `providerConfig` field that the newest release has. Unset if it never looks at one. */
  readonly readConfig?: (config: Block) => unknown;
}
