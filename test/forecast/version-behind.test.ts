import assert from "node:assert/strict";
import { owned } from "../nodes/fixtures";
import { applied, plan } from "../nodes/offline-plan";
import { change, codes, set } from "./example-seed";

describe("a target version behind the one that runs", () => {
  const reserve = set({ "kubelet.kubeReserved.cpu": "100m" });
  const seed = { state: "v1+2", from: "1.140.5", gates: {} };

  it("is unknown, where the older version's rules would hide a roll", () => {
    assert.equal(change(reserve, { ...seed, to: "1.140.5" }).verdict, "roll");
    for (const edit of [reserve, undefined]) {
      const forecast = change(edit, { ...seed, to: "1.125.0" });
      assert.deepEqual([forecast.verdict, codes(forecast)], ["unknown", ["version-behind"]]);
      assert.match(forecast.reasons[0].advice, /Raise gardenerVersion/);
    }
  });

  it("is judged as usual if only the patch is behind", () => {
    const forecast = change(reserve, { ...seed, to: "1.140.0" });
    assert.deepEqual([forecast.verdict, codes(forecast)], ["roll", []]);
  });

  it("holds for a shoot that the stack owns, until it is handed back", async () => {
    const older = { gardenerVersion: "1.139.0" };
    const here = await applied(older);
    const kept = await plan({ here }, { ...older, shoots: [owned(["shop"])] });
    assert.deepEqual([kept.verdicts, kept.errors], [["none"], []]);
    const back = await plan({ here }, { ...older, shoots: [owned(["shop"], { owner: "gardenlet" })] });
    assert.deepEqual(back.errors, ["version-behind"]);
  });
});
