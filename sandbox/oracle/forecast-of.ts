// The product's side of the comparison.
import type { Forecast } from "../../features/forecast/plan/forecast";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import type { LiveFleet } from "../../features/forecast/plan/inputs";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { classHash } from "../../features/forecast/plan/machine-class";
import { viewsOf } from "../../features/forecast/plan/pool-view";
import { version } from "../../gardener/version";
import { behaviourOf } from "../../gardener/version-table";
import { documentOf, parseDocument } from "../../input/document";
import { kubeObjectSchema } from "../../objects/kube-object";
import { shootSchema } from "../../objects/shoot";
import { pinnedGardener, pinnedRelease } from "../tools/gardener-programs";
import { type Played, playedAt } from "./play-edit";
import type { RandomEdit } from "./random-edit";

const gardenerVersion = version(pinnedGardener);

const extensions = new Map(
  ["openstack", "alicloud"].map((type) => {
    const release = version(pinnedRelease(`gardener-extension-provider-${type}`));
    return [type, { running: release, next: release }];
  }),
);

export type Answer = Pick<Forecast, "pools" | "findings">;

/** From the manifest and the seed's objects, told the garden's admission settings and the extensions' releases. */
export function forecastOf({ before, after, admission, withBase }: RandomEdit, played: Played): Answer {
  const document = documentOf("shoot.yaml", after);
  const { value: shoot, findings } = parseDocument(document, shootSchema, "the manifest");
  if (!shoot) return { pools: [], findings };
  const base = withBase ? [{ shoot: shootSchema.parse(before), document: { value: before } }] : undefined;
  const input = { live: liveOf(played), manifests: [{ shoot, document }], base };
  // Without the old manifest, that setting would vouch that no manifest ever named node-local-dns.
  const told = withBase ? admission : { ...admission, nodeLocalDnsByDefault: false };
  return forecastFleet(input, { gardenerVersion, admission: told, extensions, now: new Date(playedAt) });
}

/** By pool, the hash that ends the names of its machine classes before the edit, where the product claims to know it. */
export function classHashesOf(played: Played): Map<string, string | undefined> {
  const [live] = liveOf(played).shoots;
  const behaviour = behaviourOf(gardenerVersion);
  if (!live || !behaviour) return new Map();
  const release = extensions.get(live.shoot.spec.provider.type)?.running ?? gardenerVersion;
  return new Map(
    viewsOf(live.shoot, behaviour, extensions).map((view) => {
      const key = played.running.find(({ name }) => name === view.pool.name)?.key ?? "";
      return [view.pool.name, classHash([view, 2], key, release)];
    }),
  );
}

function liveOf({ live }: Played): LiveFleet {
  return liveFleetOf(kubeObjectSchema.array().parse(JSON.parse(JSON.stringify(live))));
}
