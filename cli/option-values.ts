import { InvalidArgumentError } from "commander";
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

export function newShoots(value: string, earlier: readonly string[] = []): string[] {
  const names = listed(value, earlier);
  if (names.every((name) => /^(all|[^/]+\/[^/]+)$/.test(name))) return names;
  throw new InvalidArgumentError('Give NAMESPACE/NAME, or "all".');
}
