import { InvalidArgumentError } from "commander";
import type { Releases } from "../features/forecast/plan/extension-releases";
import { parseVersion, type Version } from "../gardener/version";
import { type FeatureGates, KEY_GATES } from "../gardener/version-table";
import { nearestName } from "../input/nearest-name";

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Repeated, or with commas between the values. */
export function listed(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}

export function gardenerVersion(value: string): Version {
  const parsed = parseVersion(value.trim());
  if (!parsed || parsed.parts < 2) throw new InvalidArgumentError("Give a version such as 1.140.5.");
  return parsed;
}

/** Gates that decide no key are accepted, so that gardenlet's whole list can be passed on. */
export function featureGates(value: string, earlier: FeatureGates = {}): FeatureGates {
  const gates = { ...earlier };
  for (const setting of value.split(",")) {
    const [, name, state] = /^\s*([a-z]\w*)=(true|false)\s*$/i.exec(setting) ?? [];
    if (!name || !state) throw new InvalidArgumentError("Give NAME=true or NAME=false.");
    const meant = nearestName(name, KEY_GATES.keys()) ?? name;
    if (meant !== name) throw new InvalidArgumentError(`Did you mean ${meant}?`);
    const enabled = state.toLowerCase() === "true";
    if (gates[name] === !enabled) throw new InvalidArgumentError(`${name} is given as both true and false.`);
    gates[name] = enabled;
  }
  return gates;
}

export function releases(value: string, earlier: Releases = {}): Releases {
  const given = new Map(Object.entries(earlier));
  for (const setting of value.split(",")) {
    const [, type, text = ""] = /^\s*([\w.-]+)=(\S*)\s*$/.exec(setting) ?? [];
    if (!type) throw new InvalidArgumentError("Give TYPE=VERSION, such as aws=1.76.2.");
    const release = parseVersion(text);
    if (release?.parts !== 3) throw new InvalidArgumentError(`Give a full version for ${type}, such as 1.76.2.`);
    if ((given.get(type) ?? release.text) !== release.text)
      throw new InvalidArgumentError(`${type} is given as both ${given.get(type)} and ${release.text}.`);
    given.set(type, release.text);
  }
  return Object.fromEntries(given);
}

export function newShoots(value: string, earlier: readonly string[] = []): string[] {
  const names = listed(value, earlier);
  if (names.every((name) => /^(all|[^/]+\/[^/]+)$/.test(name))) return names;
  throw new InvalidArgumentError('Give NAMESPACE/NAME, or "all".');
}

export function stackName(text: string): string {
  if (/^[^/\s]+\/[^/\s]+$/.test(text)) return text;
  throw new InvalidArgumentError("Give the project and the stack, without an organization, such as landscape/prod.");
}
