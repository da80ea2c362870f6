import { readdirSync } from "node:fs";
import path from "node:path";
import { readManifests } from "../cluster/crds";
import { checkout } from "../folders";
import { type Seed, startSeed } from "./seed";
import { furnishShoot, type ShootKeys } from "./shoot-namespace";

export const devLandscape = path.join(checkout, "landscapes", "dev");

/** The name under which the dev landscape looks for its seed's kubeconfig. */
export const devKubeconfig = "seed.kubeconfig";

/** A seed that hosts the shoots of the dev landscape, before the stack's first run. */
export async function startDevSeed(keys?: ShootKeys): Promise<Seed> {
  const [cloudProfile] = readManifests(path.join(devLandscape, "cloudprofile.yaml"));
  const folder = path.join(devLandscape, "shoots");
  const files = readdirSync(folder).filter((file) => file.endsWith(".yaml"));
  const shoots = files.flatMap((file) => readManifests(path.join(folder, file)));
  const seed = await startSeed();
  for (const shoot of shoots) await furnishShoot(seed.client, { shoot, cloudProfile, keys });
  return seed;
}
