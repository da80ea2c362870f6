import { error, type Finding, warning } from "../../../findings/finding";
import { releaseOfTag } from "../../../gardener/image-tag";
import { LOCAL, PROVIDERS, rulesOf } from "../../../gardener/providers/table";
import { atLeast, compareVersions, type Version } from "../../../gardener/version";
import { nearestName } from "../../../input/nearest-name";
import type { ExtensionManifest } from "../../../objects/extension-manifest";
import type { ExtensionChange, LiveFleet } from "./inputs";
import type { PoolState } from "./judge";
import { shootName } from "./pool-view";

/** Full versions by provider type, as flags and the landscape file give them. */
export type Releases = Readonly<Record<string, string>>;

/** All that tells which releases of the provider extensions a seed has and gets, but for the seed itself. */
export interface ReleaseEvidence {
  readonly next?: Releases | undefined;
  readonly running?: Releases | undefined;
  /** About to be applied. */
  readonly manifests?: readonly ExtensionManifest[] | undefined;
  /** Before the change: in `--base`, or in the garden. */
  readonly earlier?: readonly ExtensionManifest[] | undefined;
}

interface Resolved {
  readonly extensions: ReadonlyMap<string, ExtensionChange>;
  readonly findings: readonly Finding[];
}

export function providerTypes(live: LiveFleet | undefined): string[] {
  const types = live?.shoots.map(({ shoot }) => shoot.spec.provider.type);
  return [...new Set(types)].filter((type) => type !== LOCAL).sort();
}

/** The releases before and after, for each provider of the seed's shoots that anything names one of. */
export function resolveReleases(live: LiveFleet, evidence: ReleaseEvidence, seed: string): Resolved {
  const extensions = new Map<string, ExtensionChange>();
  const findings: Finding[] = [];
  for (const type of providerTypes(live)) {
    const given = releaseIn(evidence.next, type);
    const manifests = evidence.manifests?.filter((manifest) => manifest.type === type) ?? [];
    const declared = distinct(manifests.map(({ release }) => release));
    const deployed = live.releases?.get(type);
    const earlier = distinct(evidence.earlier?.map((it) => (it.type === type ? it.release : undefined)) ?? []);
    // Several manifests may each be for some seeds, and then the release that is given picks this seed's.
    const wanted = given && declared.some(({ text }) => text === given.text) ? [given] : distinct([given, ...declared]);
    // Of two that are named, with no word on which one runs, the older does.
    const running = releaseIn(evidence.running, type) ?? deployed ?? earlier[0] ?? (wanted[1] && wanted[0]);
    const others = wanted.filter(({ text }) => text !== running?.text);
    const next = others[0] ?? wanted[0] ?? deployed ?? running;
    if (!given) findings.push(...manifests.filter(({ release }) => !release).map(unreadable));
    if (others.length > 1) findings.push(conflict(type, others, seed));
    if (!next) continue;
    const change = { running: running ?? next, next, assumed: !running };
    extensions.set(type, change);
    findings.push(...notices(type, change, seed));
  }
  return { extensions, findings };
}

/** A slip in a type must not pass as an upgrade that touches nothing. `inUse` is of all seeds. */
export function unknownTypes(evidence: readonly ReleaseEvidence[], inUse: readonly string[]): Finding[] {
  const known = [...new Set([...PROVIDERS.keys(), ...inUse])];
  const given = new Set(evidence.flatMap(({ next, running }) => Object.keys({ ...next, ...running })));
  return [...given]
    .filter((type) => type !== LOCAL && !known.includes(type))
    .map((type) => {
      const meant = nearestName(type.replace(/^.*provider-/, ""), known);
      return error(
        "unknown-extension",
        `extension ${type}`,
        `no known extension and no live shoot has the provider type ${type}${meant ? `; did you mean ${meant}?` : ""}`,
        `Give the Shoots' spec.provider.type, such as ${known.join(", ")}.`,
      );
    });
}

/** No node goes, but the Worker can then not be reconciled at all. */
export function hashVersion1Warnings(states: readonly PoolState[]): Finding[] {
  return states.flatMap(({ hashVersion, view }): Finding | [] => {
    const { extension, inputs, providerInputs } = view;
    const goneFrom = PROVIDERS.get(providerInputs.provider)?.hashVersion1GoneFrom;
    if (hashVersion === 2 || !extension || !goneFrom || !atLeast(extension.next, goneFrom)) return [];
    return warning(
      "extension-needs-hash-version-2",
      `${shootName(view.shoot)}/${inputs.name}`,
      `extension ${providerInputs.provider} ${extension.next.text} fails on a pool that is at hash version 1`,
      "Upgrade Gardener to 1.146 or later before the extension.",
    );
  });
}

function releaseIn(releases: Releases | undefined, type: string): Version | undefined {
  return releases && Object.hasOwn(releases, type) ? releaseOfTag(releases[type] ?? "") : undefined;
}

/** Oldest first. */
export function distinct(releases: readonly (Version | undefined)[]): Version[] {
  const byText = new Map(releases.flatMap((release) => (release ? [[release.text, release] as const] : [])));
  return [...byText.values()].sort(compareVersions);
}

function unreadable({ subject, type, location }: ExtensionManifest): Finding {
  return warning(
    "extension-release-unreadable",
    subject,
    "it names no release in a tag, so an upgrade that it makes is not forecast",
    `Put the tag before the digest, or give the release with --extension ${type}=VERSION or in seeds[].extensions.`,
    location,
  );
}

function conflict(type: string, releases: readonly Version[], seed: string): Finding {
  return error(
    "extension-release-conflict",
    seed,
    `the next release of extension ${type} is given as ${releases.map(({ text }) => text).join(" and as ")}`,
    "Name one release. If the manifests are for different seeds, pick this seed's with --extension or seeds[].extensions.",
  );
}

function* notices(type: string, { running, next, assumed }: ExtensionChange, seed: string): Iterable<Finding> {
  const provider = PROVIDERS.get(type);
  const unknown = distinct([running, next]).filter((release) => rulesOf(type, release).length === 0);
  const moves = assumed || running.text !== next.text;
  if (unknown.length > 0 && (provider || moves)) {
    const range = provider ? `only ${provider.turns[0].release} to ${provider.newest} are` : "nor is any other";
    const effect = moves ? "each pool with provider settings" : "each edit to a pool's provider settings";
    yield warning(
      "extension-release-unknown",
      seed,
      `release ${unknown.map(({ text }) => text).join(" or ")} of extension ${type} is not known (${range}), so ${effect} is unknown`,
      "Read the extension's release notes for changes to its hash before you approve, or upgrade Shootwright.",
    );
  }
  if (assumed) {
    yield warning(
      "extension-release-assumed",
      seed,
      `nothing tells which release of extension ${type} runs, so it is taken to be ${next.text} already, and an upgrade is not seen`,
      `Allow list on the seed's Deployment gardener-extension-provider-${type}, or give --running-extension ${type}=VERSION.`,
    );
  }
}
