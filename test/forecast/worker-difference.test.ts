import assert from "node:assert/strict";
import { redactor } from "../../planner/snapshot/redact";
import { change, KEY_1, KEY_2, set, worker } from "./example-seed";

const volume = { size: "50Gi", type: "gp3" };
const data = { name: "data", size: "100Gi", type: "gp3" };
const iops = (value) => ({ kind: "WorkerConfig", volume: { iops: value } });
const wholeWorker = (fields, key = KEY_2) => worker(key, { maximum: 5, volume, ...fields });
const forecast = (inCluster, inSeed, state = "v2") =>
  change(undefined, { given: set(inCluster), state, extra: [inSeed] });

describe("a Worker that lags behind the live Shoot", () => {
  const pending = [
    [{ "pool.dataVolumes": [data] }, {}, "dataVolumes[0].name"],
    [{}, { dataVolumes: [data] }, "dataVolumes[0].name"],
    [{ "pool.providerConfig": iops(4000) }, { providerConfig: iops(3000) }, "providerConfig.volume.iops"],
    [{ "pool.providerConfig": iops(4000) }, {}, "providerConfig.kind"],
    [{ "pool.volume.encrypted": true }, {}, "volume.encrypted"],
    [{ "spec.provider.type": "metal", "pool.dataVolumes": [data] }, {}, "dataVolumes[0].name"],
  ];
  const inSnapshot = redactor({ text: () => "token", unlessPublished: () => "token" });

  it("gives unknown for what the provider hashes, at either hash version and from a snapshot", () => {
    for (const [inCluster, fields, field] of pending) {
      for (const { verdict, reasons } of [
        forecast(inCluster, wholeWorker(fields)),
        forecast(inCluster, wholeWorker(fields, KEY_1), "v1"),
        forecast(inCluster, inSnapshot(wholeWorker(fields))),
      ]) {
        assert.deepEqual(
          [verdict, reasons[0]?.cause, reasons[0]?.field],
          ["unknown", "drift", `spec.provider.workers[cpu].${field}`],
        );
      }
    }
  });

  it("gives unknown for a volume that a version 1 pool is yet to get", () => {
    const { verdict, reasons } = forecast({}, wholeWorker({ volume: undefined }, KEY_1), "v1");
    assert.deepEqual([verdict, reasons[0].before, reasons[0].after], ["unknown", null, "50Gi"]);
  });

  it("is quiet where both agree, or differ in what is not hashed", () => {
    const all = { "pool.dataVolumes": [data], "pool.providerConfig": iops(4000), "pool.volume.encrypted": true };
    const same = { dataVolumes: [data], providerConfig: iops(4000), volume: { ...volume, encrypted: true } };
    for (const [inCluster, fields] of [
      [all, same],
      [all, { ...same, dataVolumes: [{ ...data, name: "renamed" }] }],
      [all, { ...same, providerConfig: { ...iops(4000), cpuOptions: null } }],
      [{ ...all, "spec.provider.type": "local" }, {}],
    ]) {
      for (const inSeed of [wholeWorker(fields), inSnapshot(wholeWorker(fields))]) {
        assert.equal(forecast(inCluster, inSeed).verdict, "none", JSON.stringify(fields));
      }
    }
  });

  it("reads nothing into the fields that an excerpt of a Worker lacks", () => {
    const inCluster = { "pool.dataVolumes": [data], "pool.providerConfig": iops(4000), "pool.volume.encrypted": true };
    assert.equal(forecast(inCluster, worker(KEY_2, { volume })).verdict, "none");
    assert.equal(forecast(inCluster, worker(KEY_1), "v1").verdict, "none");
  });
});
