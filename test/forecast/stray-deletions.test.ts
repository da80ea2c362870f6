import assert from "node:assert/strict";
import { codes, forecastOf, set, settled, storedShoot } from "./example-seed";

describe("a deleted manifest that matches no live Shoot", () => {
  const deleting = (values, manifests = []) => {
    const forecast = forecastOf(settled(storedShoot()), manifests, { base: [storedShoot(set(values))] });
    return [forecast.pools.map(({ shoot, verdict }) => `${shoot} ${verdict}`), codes(forecast)];
  };
  const warned = ["deleted-shoot-not-live"];

  it("is unknown if a live Shoot has its name in another namespace", () => {
    assert.deepEqual(deleting({ "metadata.namespace": undefined }), [
      ["garden-dev/shop none", "/shop unknown"],
      warned,
    ]);
    assert.deepEqual(deleting({ "metadata.namespace": "dev" }), [["garden-dev/shop none", "dev/shop unknown"], warned]);
  });

  it("only warns if no Shoot has its name, or the one that has it keeps a manifest", () => {
    assert.deepEqual(deleting({ "metadata.name": "gone" }), [["garden-dev/shop none"], warned]);
    assert.deepEqual(deleting({ "metadata.namespace": undefined }, [storedShoot()]), [
      ["garden-dev/shop none"],
      warned,
    ]);
  });
});
