import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { sha256 } from "../../../gardener/hash";
import { jsonAs } from "../../../input/json-as";
import { type KubeObject, stringMap } from "../../../objects/kube-object";
import {
  annotation,
  DIGEST_ANNOTATION,
  hasOwnerLabel,
  isOurNodeObject,
  RECORD_ANNOTATION,
  STACK_ANNOTATION,
} from "./marks";
import { writtenAt } from "./timestamps";

type Config = Pick<KubeObject, "metadata">;

/** What a plan saw of a shoot's configs, and so the precondition of its writes. */
export const basisSchema = z.object({
  /** The stack that the plan was made for, and whose gate has asked before any take-over. */
  stack: z.string().optional(),
  /** By name, a digest of what stacks write. A resourceVersion would not do: the extension changes it at any time. */
  configs: stringMap,
});

export type Basis = z.infer<typeof basisSchema>;

export function basisOf(configs: readonly Config[], stack: string | undefined): Basis {
  const entries = lasting(configs).map((config) => [config.metadata.name, versionOf(config)]);
  return { stack, configs: Object.fromEntries(entries) };
}

function lasting<T extends Config>(configs: readonly T[]): T[] {
  return configs.filter(({ metadata }) => !metadata.deletionTimestamp);
}

function versionOf(config: Config): string {
  const marks = [RECORD_ANNOTATION, DIGEST_ANNOTATION, STACK_ANNOTATION].map((key) => annotation(config, key));
  return sha256(JSON.stringify([config.metadata.uid, ...marks])).slice(0, 12);
}

/** The stack that wrote a shoot's configs last, unless that is `stack`. Release 0.1.0 named none. */
export function otherStack(configs: readonly Config[], stack: string | undefined): string | undefined {
  const named = configs.filter((config) => annotation(config, STACK_ANNOTATION) !== undefined);
  const last = named.toSorted((left, right) => writtenAt(left) - writtenAt(right)).at(-1);
  const holder = last && annotation(last, STACK_ANNOTATION);
  return stack === undefined || holder === stack ? undefined : holder;
}

export interface Expected<T> {
  /** Whether a config is as this very run leaves it. */
  readonly isOwnWork?: (config: T) => boolean;
  /** The config that is about to be written, which may neither have come nor gone. */
  readonly name?: string;
}

/** The name of a config that someone else has written since the plan. */
export function changedSince<T extends Config>(
  { configs: seen }: Basis,
  configs: readonly T[],
  { isOwnWork, name: written }: Expected<T> = {},
): string | undefined {
  const live = lasting(configs);
  if (written && seen[written] && !live.some(({ metadata }) => metadata.name === written)) return written;
  return live.find((config) => {
    const { name } = config.metadata;
    if (seen[name] === versionOf(config) || isOwnWork?.(config)) return false;
    // One that is retired, or was never a stack's, is no pool's current state.
    return name === written || (seen[name] ? !isRetired(config) : isOurNodeObject(config));
  })?.metadata.name;
}

/** Whether it records these hash inputs, which a pool's two configs share. Only one of them records settings too. */
export function hasRecord(config: Config, record: string): boolean {
  const { settings: _, ...inputs } = jsonAs(z.looseObject({}), annotation(config, RECORD_ANNOTATION) ?? "") ?? {};
  return isDeepStrictEqual(inputs, JSON.parse(record));
}

/** It only stays for the Machines on its key. */
export function isRetired(config: Config): boolean {
  return hasOwnerLabel(config) && annotation(config, RECORD_ANNOTATION) === undefined;
}
