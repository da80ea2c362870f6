import { listOf, runCli } from "../cli/run-cli";
import { profileWith, seedOf, shootWith } from "../maintenance/example-garden";

const profile = profileWith({ images: { "1877.4.0": {}, "1877.5.0": {}, "1877.6.0": { classification: "preview" } } });

/** A stored Shoot with one pool, `web`, of three nodes. `pool` and the other fields are laid over the pool and the spec. */
export function shootOf(name, { namespace = "garden-dev", labels = {}, pool = {}, status = {}, ...spec } = {}) {
  return shootWith(name, {
    edit(shoot, web) {
      Object.assign(shoot.metadata, { namespace, labels });
      Object.assign(shoot.spec, { region: "eu-1", purpose: "development", ...spec });
      Object.assign(web, pool);
      shoot.status = status;
    },
  });
}

/** The manifest of a stored Shoot after an edit, which gets it and its first pool. */
export function edited({ status: _, ...stored }, edit) {
  const shoot = structuredClone(stored);
  edit(shoot, shoot.spec.provider.workers[0]);
  return shoot;
}

export const toImage = (version) => (shoot) =>
  edited(shoot, ({ spec }) => {
    for (const pool of spec.provider.workers) pool.machine.image.version = version;
  });

export const bumped = toImage("1877.5.0");

export const seedWith = (shoots) => seedOf(shoots, profile);

export function forecast(shoots, manifests, flags = [], options = {}) {
  const files = { "seed.json": seedWith(shoots), "shoots.json": listOf(manifests) };
  return runCli(
    ["forecast", "shoots.json", "--live", "seed.json", "--gardener-version", "1.155.2", ...flags],
    files,
    options,
  );
}

export const landscapeHead = `apiVersion: shootwright/v1
kind: Landscape
gardenerVersion: 1.155.2
clusters:
  eu: {snapshot: seed.json}
seeds:
  - cluster: eu
    shoots:
      - manifests: [shoots.json]
`;

/** The files of a landscape whose `rolls` section is the given text. */
export function landscapeFiles(shoots, manifests, rolls) {
  return { "seed.json": seedWith(shoots), "shoots.json": listOf(manifests), "landscape.yaml": landscapeHead + rolls };
}
