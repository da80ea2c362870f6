import assert from "node:assert/strict";
import { checkApprovals } from "../../features/forecast/plan/gate";
import {
  change,
  cluster,
  codes,
  forecastOf,
  KEY_1,
  KEY_2,
  machine,
  secret,
  set,
  settled,
  storedShoot,
  worker,
} from "./example-seed";

const verdicts = ({ pools }) => pools.map(({ shoot, verdict }) => `${shoot} ${verdict}`);
const bigger = set({ "pool.volume.size": "60Gi" });

describe("matching manifests to a seed", () => {
  const live = settled(storedShoot());
  const elsewhere = storedShoot(set({ "metadata.namespace": "garden-prod" }));

  it("never lets one without a live Shoot pass, unless it is said to be new", () => {
    const forecast = forecastOf(live, [elsewhere]);
    assert.deepEqual(verdicts(forecast), ["garden-dev/shop none", "garden-prod/shop unknown"]);
    assert.match(forecast.findings[0].message, /did you mean garden-dev\/shop/);
    const workerless = storedShoot(set({ "metadata.name": "api", "spec.provider.workers": undefined }));
    assert.deepEqual(verdicts(forecastOf([], [workerless])), ["garden-dev/api unknown"]);
    for (const newShoots of ["all", ["garden-prod/shop"]]) {
      assert.equal(forecastOf(live, [elsewhere], { newShoots }).pools[1].verdict, "create");
    }
  });

  it("creates a new Shoot without keys where no CloudProfile gives its versions", () => {
    const [pool] = forecastOf([], [storedShoot(set({ "pool.machine.image": undefined }))], { newShoots: "all" }).pools;
    assert.deepEqual([pool.verdict, pool.key.after], ["create", null]);
  });

  it("removes a Shoot that only the base has", () => {
    const [pool] = forecastOf(live, [], { base: [storedShoot(), elsewhere] }).pools;
    assert.deepEqual([pool.verdict, pool.key], ["remove", { before: KEY_2, after: null }]);
  });

  it("refuses two manifests, or two different Clusters, for one Shoot", () => {
    assert.deepEqual(codes(forecastOf(live, [storedShoot(), storedShoot(bigger)])), ["duplicate-manifest"]);
    assert.deepEqual(codes(forecastOf([...live, cluster(storedShoot(bigger))])), ["duplicate-live-object"]);
    assert.deepEqual(codes(forecastOf([...live, ...live])), []);
  });

  it("reports the rest of the fleet beside a broken shoot", () => {
    const named = (name, edit = undefined) => storedShoot(set({ "metadata.name": name }), edit);
    const broken = [
      cluster(named("a")),
      secret("pools: 7", "shoot--dev--a"),
      cluster(named("b", set({ "pool.machine": 1 }))),
    ];
    const forecast = forecastOf([...broken, ...live], [named("b")]);
    assert.deepEqual(verdicts(forecast), ["garden-dev/shop none"]);
    assert.deepEqual(forecast.findings.map(({ subject, severity }) => `${subject} ${severity}`).sort(), [
      "garden-dev/a error",
      "garden-dev/b error",
    ]);
  });

  it("ignores Cluster API's kinds of the same name", () => {
    const foreign = { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "Cluster", metadata: { name: "x" } };
    assert.deepEqual(forecastOf([foreign]), { pools: [], shoots: [], findings: [] });
  });
});

describe("checking against the nodes", () => {
  const alone = cluster(storedShoot());
  const first = (objects, shoots = [], settings = {}) => forecastOf(objects, shoots, settings).pools[0];

  it("cannot tell without a secret or a Worker, unless the pool rolls either way", () => {
    assert.deepEqual([first([alone]).verdict, first([alone]).key.before], ["unknown", null]);
    assert.equal(first([alone], [storedShoot(bigger)]).verdict, "roll");
  });

  it("takes the key from a Worker or from Machines when the secret is lost", () => {
    for (const witness of [worker, (key) => machine("m", key)]) {
      const { verdict, reasons } = first([alone, witness(KEY_1)]);
      assert.deepEqual([verdict, reasons[0].cause], ["roll", "lost-secret"]);
      assert.equal(first([alone, witness(KEY_2)]).verdict, "none");
    }
  });

  it("says unknown where no hash version gives the key in use", () => {
    for (const witness of [worker, (key) => machine("m", key)]) {
      const { verdict, reasons } = change(undefined, { extra: [witness("gardener-node-agent-cpu-00000")] });
      assert.deepEqual([verdict, reasons[0].cause], ["unknown", "drift"]);
    }
  });

  it("sees a pending change behind a version 1 key", () => {
    assert.equal(
      change(undefined, { state: "v1", extra: [worker(KEY_1, { machineType: "m4.large" })] }).verdict,
      "unknown",
    );
  });

  it("is not alarmed by the old Machines of a rollout", () => {
    assert.equal(change(undefined, { extra: [machine("old", KEY_1), machine("new", KEY_2)] }).verdict, "none");
  });

  it("finds a roll where the Cluster is ahead of the secret", () => {
    const ahead = cluster(storedShoot(set({ "spec.kubernetes.version": "1.34.1" })));
    for (const state of ["v1", "v2"]) {
      const { verdict, reasons } = first([ahead, settled(storedShoot(), state)[1]], [], {
        gates: { NewWorkerPoolHash: state === "v2" },
      });
      assert.deepEqual([verdict, reasons[0].cause], ["roll", "stale-secret"]);
    }
  });

  it("creates the pools of a shoot that is still being created", () => {
    const creating = cluster(storedShoot(set({ "status.lastOperation": { type: "Create", state: "Processing" } })));
    assert.equal(first([creating]).verdict, "create");
  });
});

describe("upgrades and moves", () => {
  it("rolls the pools on version 1 at 1.146, and not before", () => {
    const upgrade = (state, to) => change(undefined, { state, from: "1.140.5", to, gates: {} });
    assert.deepEqual(
      ["1.145.2", "1.146.0"].map((to) => upgrade("v1", to).verdict),
      ["live", "roll"],
    );
    assert.equal(upgrade("v2", "1.149.0").verdict, "live");
    const { reasons, findings } = upgrade("v1+2", "1.149.0");
    assert.deepEqual(
      [reasons.map(({ cause, before, after }) => [cause, before, after]), findings],
      [[["upgrade", "1.140.5", "1.149.0"]], []],
    );
  });

  it("warns of a roll that only the minors in between cause", () => {
    const given = set({ "spec.kubernetes.version": "1.30.9", "kubelet.systemReserved.cpu": "20m" });
    const { verdict, findings } = change(undefined, { given, from: "1.100.2", to: "1.141.0" });
    assert.equal(verdict, "live");
    assert.match(findings[0].message, /replaced at 1\.102 and again at 1\.141/);
  });

  it("keeps pools on version 1 through the placeholder, but not when that is skipped", () => {
    const given = set({ "status.credentials": undefined });
    const upgrade = (to) => change(undefined, { given, from: "1.96.0", to });
    assert.deepEqual([upgrade("1.98.0").verdict, upgrade("1.101.0").verdict], ["live", "roll"]);
  });

  it("rolls docker pools at 1.88, and node-local-dns pools at 1.49", () => {
    assert.equal(
      change(undefined, { given: set({ "pool.cri.name": "docker" }), from: "1.87.0", to: "1.88.0" }).verdict,
      "roll",
    );
    assert.equal(change(undefined, { from: "1.48.0", to: "1.49.0" }).verdict, "roll");
  });

  it("drains an in-place pool whose key becomes constant", () => {
    const given = set({ "pool.updateStrategy": "AutoInPlaceUpdate" });
    const { verdict, reasons } = change(undefined, { given, from: "1.119.2", to: "1.120.0" });
    assert.deepEqual([verdict, reasons[0].cause], ["drain", "upgrade"]);
  });

  it("says unknown outside the table, with an id for each edit", () => {
    for (const [from, to] of [
      ["1.155.0", "1.156.0"],
      ["1.46.0", "1.47.0"],
      ["1.149.0", "2.100.0"],
    ]) {
      const [kept, edited] = [[], [storedShoot(bigger)]].map(
        (shoots) => forecastOf([cluster(storedShoot(), from)], shoots, { to }).pools[0],
      );
      assert.deepEqual([kept.verdict, kept.reasons[0].cause], ["unknown", "unknown-version"]);
      assert.notEqual(kept.id, edited.id);
    }
  });

  it("warns of a gate that is misspelled or locked", () => {
    assert.deepEqual(codes(change(undefined, { gates: { NewWorkerPoolhash: false, IstioTLSTermination: true } })), [
      "feature-gate-ignored",
    ]);
    assert.deepEqual(codes(change(undefined, { to: "1.141.0", gates: { NewWorkerPoolHash: false } })), [
      "feature-gate-ignored",
    ]);
  });
});

describe("the gate", () => {
  const seed = (...forecasts) => [{ seed: "eu", pools: forecasts.flatMap(({ pools }) => pools) }];
  const roll = change(bigger);

  it("asks for each disruption, and for nothing else", () => {
    assert.match(roll.id, /^garden-dev\/shop\/cpu@[\da-f]{8}$/);
    assert.deepEqual(checkApprovals(seed(roll), []).linesToAdd, [`- ${roll.id} # roll`]);
    assert.deepEqual(checkApprovals(seed(roll), [roll.id]).unapproved, []);
    assert.deepEqual(checkApprovals(seed(change(set({ "kubelet.maxPods": 9 }))), []).pending, []);
  });

  it("gives another id to a further edit of the hash inputs, also under the same key", () => {
    const edits = [{}, { "pool.volume.type": "io2" }, { "pool.providerConfig.a": 1 }, { "pool.providerConfig.a": 2 }];
    const ids = edits.map((edit) => change(set({ "pool.volume.size": "60Gi", ...edit }), { state: "v1" }).id);
    assert.equal(new Set(ids).size, edits.length);
  });

  it("keeps the id through edits that no hash holds, and with more evidence", () => {
    const edit = set({
      "pool.volume.size": "60Gi",
      "kubelet.maxPods": 9,
      "pool.maximum": 9,
      "spec.kubernetes.version": "1.33.5",
    });
    assert.equal(change(edit, { extra: [worker(KEY_2), machine("m", KEY_2)] }).id, roll.id);
  });

  it("gives another id to a drain that replaces nodes, or no longer waits for a label", () => {
    const given = set({ "pool.updateStrategy": "AutoInPlaceUpdate" });
    const drain = (edit, settings = { given }) =>
      change(set({ "kubelet.kubeReserved.cpu": "100m", ...edit }), settings);
    const drains = [0, 1, 5, "50%"].map((surge) => drain({ "pool.maxSurge": surge }));
    assert.deepEqual([...new Set(drains.map(({ verdict }) => verdict))], ["drain"]);
    assert.equal(new Set(drains.map(({ id }) => id)).size, 4);
    assert.equal(drain({}).id, drains[0].id);
    const manual = { given: set({ "pool.updateStrategy": "ManualInPlaceUpdate" }) };
    assert.notEqual(drain({ "pool.updateStrategy": "AutoInPlaceUpdate" }, manual).id, drain({}, manual).id);
    assert.notEqual(change(set({ "pool.volume.size": "60Gi", "pool.maxSurge": 5 })).id, roll.id);
  });

  it("gives another id to a roll that also drops or moves a zone, and names the zones", () => {
    const given = set({ "spec.provider.type": "metal" });
    const [kept, added, ...others] = [["a", "b"], ["a", "b", "c"], ["a"], ["b"], ["b", "a"]].map((zones) =>
      change(set({ "pool.volume.size": "60Gi", "pool.zones": zones }), { given }),
    );
    assert.equal(added.id, kept.id);
    assert.equal(new Set([kept, ...others].map(({ id }) => id)).size, 4);
    for (const { verdict, reasons } of others) {
      assert.deepEqual([verdict, reasons.at(-1).field], ["roll", "spec.provider.workers[cpu].zones"]);
    }
  });

  it("reports an approval that is used up", () => {
    assert.deepEqual(checkApprovals(seed(change(undefined, { given: bigger })), [roll.id]).usedUp, [roll.id]);
  });

  it("takes one id for a seed's set, and for what is left of it", () => {
    const rename = change(set({ "pool.name": "general" }));
    const [{ id }] = checkApprovals(seed(roll, rename), []).seedIds;
    const { unapproved, usedUp } = checkApprovals(seed(rename, roll), [id]);
    assert.deepEqual([unapproved, usedUp], [[], []]);
    const smaller = checkApprovals(seed(roll), [id]);
    assert.deepEqual([smaller.unapproved, smaller.usedUp], [[], []]);
    const other = change(set({ "pool.volume.size": "70Gi" }));
    assert.deepEqual(checkApprovals(seed(rename, other), [id]).linesToAdd, [`- ${other.id} # roll`]);
    assert.deepEqual(checkApprovals(seed(other), [id]).usedUp, [id]);
  });
});
