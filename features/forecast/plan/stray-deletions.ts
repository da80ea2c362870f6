import { groupBy } from "../../../input/group-by";
import { type Forecast, failedForecast } from "./forecast";
import type { Manifest } from "./inputs";
import { manifestFinding } from "./manifest-findings";
import { shootName } from "./pool-view";
import { deletion, wholeShoot } from "./whole-shoot";

/** Names are `namespace/name`. */
export interface BaseEvidence {
  readonly base: readonly Manifest[];
  /** The Shoots that still have a manifest. */
  readonly wanted: ReadonlySet<string>;
  /** The live Shoots of all seeds that were read, the unreadable ones too. */
  readonly live: readonly string[];
}

/** The manifests that are gone since the base, and match no live Shoot. One may still stand for a Shoot of its name. */
export function strayDeletions({ base, wanted, live }: BaseEvidence): Forecast[] {
  if (base.length === 0) return [];
  const earlier = new Map(base.map((manifest) => [shootName(manifest.shoot), manifest]));
  const lives = new Set(live);
  // A Shoot with a manifest of its own, now or in the base, is judged by that.
  const unlisted = [...lives].filter((name) => !wanted.has(name) && !earlier.has(name)).sort();
  const namesakes = groupBy(unlisted, (name) => name.slice(name.indexOf("/") + 1));
  return [...earlier]
    .filter(([name]) => !wanted.has(name) && !lives.has(name))
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([, manifest]) => strayDeletion(manifest, namesakes.get(manifest.shoot.metadata.name)?.join(" or ")));
}

function strayDeletion(manifest: Manifest, namesakes: string | undefined): Forecast {
  const { shoot } = manifest;
  const advice = "Give it its namespace (-n on the command line), or read the seed that it runs on.";
  const finding = manifestFinding(manifest, {
    code: "deleted-shoot-not-live",
    severity: "warning",
    path: ["metadata", shoot.metadata.namespace ? "name" : "namespace"],
    message: `is deleted since the base, and matches no live Shoot${namesakes ? `; did you mean ${namesakes}?` : ""}`,
    fix: `${advice} If the Shoot is gone already, there is nothing to do.`,
  });
  if (!namesakes) return failedForecast([finding]);
  const name = shootName(shoot);
  const note = `The manifest was in the base and is gone. No live Shoot is named ${name}, but it may stand for ${namesakes}.`;
  const reason = { ...deletion(shoot, note), advice };
  return { ...wholeShoot({ shoot, verdict: "unknown", reason, covered: namesakes }), findings: [finding] };
}
