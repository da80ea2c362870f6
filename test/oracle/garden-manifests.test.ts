import assert from "node:assert/strict";
import { readGardenManifests } from "../../sandbox/garden/manifests";
import { scratchFolder } from "../support/scratch";

const object = (kind, metadata, rest = {}) =>
  JSON.stringify({ apiVersion: "core.gardener.cloud/v1beta1", kind, metadata, ...rest });
const profile = object("CloudProfile", { name: "aws" });
const shoot = (metadata, spec = {}, rest = {}) =>
  object("Shoot", metadata, { spec: { cloudProfile: { name: "aws" }, ...spec }, ...rest });
const shop = { namespace: "garden-dev", name: "shop" };

describe("the manifests of a sandbox garden", () => {
  it("are the dev landscape's by default, on one seed", () => {
    const { objects, seedNames } = readGardenManifests([]);
    assert.deepEqual([objects.map(({ kind }) => kind), seedNames], [["CloudProfile", "Shoot"], ["sandbox"]]);
  });

  it("come profiles first, without secrets or what another garden wrote", () => {
    const dumped = shoot(
      { ...shop, uid: "1", resourceVersion: "7" },
      { seedName: "eu" },
      { status: { hibernated: true } },
    );
    const folder = scratchFolder({ "a.json": dumped, "b.json": profile, "c.json": object("Secret", shop) });
    const { objects, seedNames } = readGardenManifests([folder]);
    assert.deepEqual([objects.map(({ kind }) => kind), seedNames], [["CloudProfile", "Shoot"], ["eu"]]);
    assert.deepEqual(
      JSON.parse(JSON.stringify(objects[1])),
      JSON.parse(shoot({ ...shop, annotations: {} }, { seedName: "eu" })),
    );
  });

  for (const [fault, files, message] of [
    ["no Shoot", { "a.json": profile }, /No Shoot was found/],
    ["a missing profile", { "a.json": shoot(shop) }, /Shoot garden-dev\/shop uses the profile aws, which is not among/],
    ["a missing namespace", { "a.json": shoot({ name: "shop" }), "b.json": profile }, /Shoot shop has no namespace/],
    ["broken YAML", { "a.yaml": "kind: Shoot\nspec: [" }, /a\.yaml:\d/],
  ]) {
    it(`are refused for ${fault}`, () => assert.throws(() => readGardenManifests([scratchFolder(files)]), message));
  }
});
