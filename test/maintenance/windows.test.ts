import assert from "node:assert/strict";
import { codesOf, profileWith, run, seedOf, shootWith } from "./example-garden";

const january = ["--from", "2031-01-01", "--until", "2031-02-01"];
const play = async (seed, flags = january, manifests = []) =>
  (await run("maintenance", seed, [...flags, "-o", "json"], manifests)).json();
const story = ({ windows }) =>
  windows.map(({ begin, state, pools: [pool] }) =>
    [begin, state, pool.verdict, pool.imageVersion.after, pool.kubernetesVersion.after].join(" "),
  );
const expiring = (date) => profileWith({ images: { "1877.4.0": date, "1877.5.0": {} } });

describe("maintenance over a span", () => {
  it("takes one step a window, each on the result of the last", async () => {
    const profile = profileWith({
      images: { "1877.4.0": {}, "1877.4.1": { classification: "deprecated" }, "1877.5.0": {} },
      kubernetes: { "1.34.1": {}, "1.34.2": "2031-01-10T00:00:00Z", "1.35.0": "2031-01-05T00:00:00Z", "1.36.0": {} },
    });
    assert.deepEqual(story(await play(seedOf([shootWith("shop", { auto: true })], profile))), [
      "2031-01-01T22:00:00Z Succeeded roll 1877.4.1 1.34.2",
      "2031-01-02T22:00:00Z Succeeded roll 1877.5.0 1.34.2",
      "2031-01-10T22:00:00Z Succeeded roll 1877.5.0 1.35.0",
      "2031-01-11T22:00:00Z Succeeded roll 1877.5.0 1.36.0",
    ]);
  });

  it("calls a patch of Kubernetes a live update", async () => {
    const profile = profileWith({ kubernetes: { "1.34.1": {}, "1.34.2": {} } });
    const result = await run("maintenance", seedOf([shootWith("shop", { auto: true })], profile), [
      ...january,
      "--check",
      "-o",
      "json",
    ]);
    assert.deepEqual(story(result.json()), ["2031-01-01T22:00:00Z Succeeded live 1877.4.0 1.34.2"]);
    assert.equal(result.status, 0);
  });

  it("waits for a lifecycle stage to end a preview", async () => {
    const lifecycle = [
      { classification: "preview" },
      { classification: "supported", startTime: "2031-01-20T12:00:00Z" },
    ];
    const profile = profileWith({ images: { "1877.4.0": {}, "1877.5.0": { lifecycle } } });
    assert.deepEqual(story(await play(seedOf([shootWith("shop", { auto: true })], profile))), [
      "2031-01-20T22:00:00Z Succeeded roll 1877.5.0 1.34.1",
    ]);
  });

  for (const zone of ["UTC", "Pacific/Kiritimati", "America/Los_Angeles"]) {
    for (const [window, expiry, begin, end] of [
      [["010000+0200", "030000+0200"], "2031-01-10T12:00:00Z", "2031-01-10T23:00:00Z", "2031-01-11T01:00:00Z"],
      [["233000-0530", "003000-0530"], "2031-01-10T12:00:00Z", "2031-01-11T05:00:00Z", "2031-01-11T06:00:00Z"],
      [["220000+0000", "230000+0000"], "2031-01-10T22:30:00Z", "2031-01-10T22:00:00Z", "2031-01-10T23:00:00Z"],
      [["220000+0000", "230000+0000"], "2031-01-10T22:50:00Z", "2031-01-11T22:00:00Z", "2031-01-11T23:00:00Z"],
    ]) {
      it(`places window ${window.join("-")} after an expiry at ${expiry}, on a machine in ${zone}`, async () => {
        const own = process.env.TZ;
        process.env.TZ = zone;
        try {
          const { windows } = await play(seedOf([shootWith("shop", { window })], expiring(expiry)));
          assert.deepEqual(
            windows.map((it) => [it.begin, it.end]),
            [[begin, end]],
          );
        } finally {
          if (own === undefined) delete process.env.TZ;
          else process.env.TZ = own;
        }
      });
    }
  }

  it("uses a window that is open, unless the controller has", async () => {
    const flags = ["--from", "2031-01-01T22:20:00Z", "--until", "3d"];
    const done = (shoot) =>
      Object.assign(shoot, { status: { lastMaintenance: { triggeredTime: "2031-01-01T22:05:00Z" } } });
    const seed = seedOf([shootWith("open"), shootWith("used", { edit: done })], expiring("2030-01-01T00:00:00Z"));
    assert.deepEqual(
      (await play(seed, flags)).windows.map(({ shoot, begin }) => `${shoot} ${begin}`),
      ["garden-dev/open 2031-01-01T22:00:00Z", "garden-dev/used 2031-01-02T22:00:00Z"],
    );
  });

  it("lays a CloudProfile and a Shoot over the live ones", async () => {
    const manifest = shootWith("shop", { window: ["030000+0000", "040000+0000"] });
    const result = await play(seedOf([shootWith()], profileWith()), january, [
      expiring("2031-01-15T00:00:00Z"),
      manifest,
    ]);
    assert.deepEqual(story(result), ["2031-01-15T03:00:00Z Succeeded roll 1877.5.0 1.34.1"]);
    const { message, fix, location } = result.findings.find(({ code }) => code === "pin-will-fall-behind");
    assert.match(message, /raises it to 1877.5.0 on 2031-01-15.*conflict.*is refused, since 1877.4.0 has expired/);
    assert.match(fix, /version: "1877.5.0"/);
    assert.equal(location.file, "manifests.json");
  });

  it("lets a NamespacedCloudProfile postpone an expiry", async () => {
    const own = {
      apiVersion: "core.gardener.cloud/v1beta1",
      kind: "NamespacedCloudProfile",
      metadata: { name: "late", namespace: "garden-dev" },
      spec: {
        parent: { kind: "CloudProfile", name: "local" },
        machineImages: [
          { name: "gardenlinux", versions: [{ version: "1877.4.0", expirationDate: "2031-01-25T00:00:00Z" }] },
        ],
      },
    };
    const edit = (shoot) =>
      Object.assign(shoot.spec, { cloudProfile: { kind: "NamespacedCloudProfile", name: "late" } });
    const seed = seedOf([shootWith("shop", { edit })], profileWith());
    assert.deepEqual(story(await play(seed, january, [expiring("2031-01-15T00:00:00Z"), own])), [
      "2031-01-25T22:00:00Z Succeeded roll 1877.5.0 1.34.1",
    ]);
  });

  for (const [operation, state, expected] of [
    ["rotate-ca-start", "Succeeded", ["2031-01-01T22:00:00Z Succeeded roll 1877.4.0 1.34.1"]],
    ["rollout-workers=web", "Succeeded", ["2031-01-01T22:00:00Z Succeeded roll 1877.4.0 1.34.1"]],
    ["rotate-ca-start", "Failed", []],
  ]) {
    it(`starts a waiting ${operation} ${expected.length} times on a shoot in state ${state}`, async () => {
      const edit = (shoot) => {
        shoot.metadata.annotations = { "maintenance.gardener.cloud/operation": operation };
        shoot.status = { lastOperation: { type: "Reconcile", state } };
      };
      assert.deepEqual(story(await play(seedOf([shootWith("shop", { edit })], profileWith()))), expected);
    });
  }

  for (const [confined, expected] of [
    [true, ["2031-01-01T22:00:00Z Succeeded roll 1877.4.0 1.34.1"]],
    [false, []],
  ]) {
    it(`${confined ? "releases a held" : "does not count an immediate"} edit`, async () => {
      const shoot = (type) =>
        shootWith("shop", {
          edit: (it, pool) => {
            it.spec.maintenance.confineSpecUpdateRollout = confined;
            pool.machine.type = type;
          },
        });
      assert.deepEqual(story(await play(seedOf([shoot("small")], profileWith()), january, [shoot("large")])), expected);
    });
  }

  it("lists a failure for each day, and warns once with what to change", async () => {
    const profile = profileWith({ kubernetes: { "1.34.1": "2031-01-29T00:00:00Z", "1.36.0": {} } });
    const result = await run("maintenance", seedOf([shootWith()], profile), [...january, "--check", "-o", "json"]);
    assert.equal(result.status, 0);
    assert.deepEqual(
      story(result.json()),
      [29, 30, 31].map((day) => `2031-01-${day}T22:00:00Z Failed none 1877.4.0 1.34.1`),
    );
    assert.deepEqual(codesOf(result.json()), ["stuck-on-version"]);
    const { severity, message, fix } = result.json().findings.at(-1);
    assert.equal(severity, "warning");
    assert.match(message, /from 2031-01-29, Kubernetes 1.34.1 has expired/);
    assert.match(fix, /version 1.35/);
  });

  it("names the constraint for which the API server refuses a whole run", async () => {
    const profile = profileWith({
      images: { "1877.4.0": { kubeletVersionConstraint: "< 1.35" } },
      kubernetes: { "1.34.1": "2031-01-31T00:00:00Z", "1.35.0": {} },
    });
    const result = await play(seedOf([shootWith()], profile));
    assert.deepEqual(story(result), ["2031-01-31T22:00:00Z Failed none 1877.4.0 1.34.1"]);
    assert.deepEqual(codesOf(result), ["maintenance-fails", "stuck-on-version"]);
    assert.match(result.findings.at(-2).message, /needs a kubelet < 1.35/);
  });

  it("moves systemReserved into kubeReserved at Kubernetes 1.31, so the run is not refused", async () => {
    const edit = ({ spec: { kubernetes } }) => {
      kubernetes.version = "1.30.9";
      kubernetes.kubelet.systemReserved = { cpu: "20m" };
    };
    const profile = profileWith({ kubernetes: { "1.30.9": "2031-01-05T00:00:00Z", "1.31.2": {} } });
    assert.deepEqual(story(await play(seedOf([shootWith("shop", { edit })], profile, "1.140.5"))), [
      "2031-01-05T22:00:00Z Succeeded roll 1877.4.0 1.31.2",
    ]);
  });

  for (const [what, seed] of [
    ["an old Gardener", seedOf([shootWith()], profileWith(), "1.80.0")],
    ["a Gardener newer than the table", seedOf([shootWith()], profileWith(), "1.999.0")],
    [
      "a Shoot without a window",
      seedOf([shootWith("shop", { edit: ({ spec }) => delete spec.maintenance })], profileWith()),
    ],
    ["a Cluster without a profile", seedOf([shootWith()], undefined)],
  ]) {
    it(`says unknown for ${what}`, async () => {
      const result = await run("maintenance", seed, [...january, "--check", "-o", "json"]);
      assert.deepEqual(
        result.json().windows.map(({ state, pools }) => [state, pools[0].verdict]),
        [["Unknown", "unknown"]],
      );
      assert.ok(codesOf(result.json()).includes("maintenance-unknown"));
      assert.equal(result.status, 2);
    });
  }

  it("lists every shoot at an instant, and maintains none that is being deleted", async () => {
    const gone = shootWith("gone", {
      edit: ({ metadata }) => Object.assign(metadata, { deletionTimestamp: "2030-01-01T00:00:00Z" }),
    });
    const seed = seedOf([gone, shootWith()], expiring("2031-01-15T00:00:00Z"));
    assert.deepEqual(story(await play(seed, ["--at", "2031-01-15T01:30:00+02:00"])), [
      "2031-01-14T23:30:00Z Skipped none 1877.4.0 1.34.1",
      "2031-01-14T23:30:00Z Succeeded none 1877.4.0 1.34.1",
    ]);
    assert.deepEqual(story(await play(seed)), ["2031-01-15T22:00:00Z Succeeded roll 1877.5.0 1.34.1"]);
  });

  for (const [flags, message] of [
    [[], /say which time/],
    [["--at", "tomorrow"], /Give a time such as/],
    [["--at", "2031-01-03T22:00:00"], /with its offset/],
    [["--at", "2031-02-30"], /Give a time such as/],
    [["--at", "03.01.2031"], /Give a time such as/],
    [["--from", "30d", "--until", "40d"], /Give a time such as/],
    [["--until", "30"], /or a span such as/],
    [["--until", "0d"], /the span is empty/],
    [["--from", "2031-01-03", "--until", "2031-01-03"], /the span is empty/],
    [["--from", "2031-01-03", "--until", "2033-01-04"], /at most two years/],
    [["--until", `${"9".repeat(40)}d`], /at most two years/],
    [["--at", "2031-01-03", "--until", "3d"], /cannot be used with/],
  ]) {
    it(`refuses the time "${flags.join(" ").slice(0, 50)}"`, async () => {
      const { status, stdout, stderr } = await run("maintenance", seedOf([shootWith()], profileWith()), flags);
      assert.match(stderr, message);
      assert.deepEqual([status, stdout], [1, ""]);
    });
  }
});
