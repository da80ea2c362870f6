import assert from "node:assert/strict";
import { impactOf } from "../../features/forecast/plan/impact";
import { rollStart } from "../../features/maintenance/plan/roll-start";
import { bumped, edited, forecast, shootOf, toImage } from "./example-fleet";

const zones = ["a", "b", "c"];
const json = async (shoots, manifests) => (await forecast(shoots, manifests, ["-o", "json"])).json();
const findingsOf = ({ findings }, code) => findings.filter((finding) => finding.code === code);

describe("the impact of a roll", () => {
  // Worked out from machine-controller-manager's rules: nodes, extra machines, down at once, rounds.
  const cases = [
    ["nine nodes in three zones, by default", "aws", {}, [9, 1, 2, 3]],
    ["the same on provider local, where each zone has the surge", "local", {}, [9, 3, 0, 3]],
    ["a surge of one for each zone", "aws", { maxSurge: 3 }, [9, 3, 0, 3]],
    ["a surge that the zones share unevenly", "gcp", { maxSurge: 4 }, [9, 4, 0, 3]],
    ["a surge above the number of nodes", "aws", { maxSurge: 30 }, [9, 9, 0, 1]],
    ["a surge in percent, which rounds up", "aws", { maxSurge: "34%" }, [9, 6, 0, 2]],
    ["a loss in percent, which rounds down", "aws", { maxSurge: 0, maxUnavailable: "66%" }, [9, 0, 3, 3]],
    ["both at once", "azure", { maxSurge: 3, maxUnavailable: 6 }, [9, 3, 6, 1]],
    ["an automatic in-place update", "aws", { updateStrategy: "AutoInPlaceUpdate" }, [9, 0, 3, 3]],
  ];
  for (const [title, provider, settings, [nodes, surge, unavailable, rounds]] of cases) {
    it(`counts ${title}`, () => {
      const pool = { minimum: 9, maximum: 9, zones, ...settings };
      const machines = Array.from({ length: 9 }, (_, index) => ({ pool: "web", zone: zones[index % 3] }));
      assert.deepEqual(impactOf("roll", { provider, before: pool, after: pool, machines }), {
        nodes,
        surge,
        unavailable,
        rounds,
      });
    });
  }

  it("stands under the pool in the table and in Markdown", async () => {
    const shoot = shootOf("shop", { pool: { maxSurge: 2 } });
    for (const output of ["table", "markdown"]) {
      const { stdout } = await forecast([shoot], [bumped(shoot)], ["-o", output]);
      assert.match(stdout, /impact: 2 extra machines, 0 nodes down at once, 2 rounds/);
      assert.match(stdout, /^Extra machines at the peak: 2 small in eu-1\.$/m);
    }
  });

  it("sums the extra machines of each region and machine type, and counts those that are new to a type", async () => {
    const same = [shootOf("a", { pool: { maxSurge: 2 } }), shootOf("b"), shootOf("c", { region: "us-1" })];
    const [grown, still] = [shootOf("d"), shootOf("e")];
    const larger = edited(grown, (_, pool) => Object.assign(pool.machine, { type: "large" }));
    const { peaks } = await json([...same, grown, still], [...same.map(bumped), larger]);
    assert.deepEqual(peaks, [
      { provider: "local", region: "eu-1", machineType: "large", surge: 1, added: 3 },
      { provider: "local", region: "eu-1", machineType: "small", surge: 3, added: 0 },
      { provider: "local", region: "us-1", machineType: "small", surge: 1, added: 0 },
    ]);
  });

  it("warns of the zones that drain a node before its replacement exists", async () => {
    const warnings = async (pool, edit = bumped) => {
      const shoot = shootOf("shop", { pool: { minimum: 9, maximum: 9, zones, ...pool } });
      shoot.spec.provider.type = "aws";
      return findingsOf(await json([shoot], [edit(shoot)]), "drains-before-replacement").map(
        (it) => `${it.subject}: ${it.message}`,
      );
    };
    const inZones = (count) => [
      `garden-dev/shop/web: in ${count} of 3 zones, a node is drained before its replacement exists`,
    ];
    assert.deepEqual(await warnings({}), inZones(2));
    assert.deepEqual(await warnings({ maxSurge: 2 }), inZones(1));
    assert.deepEqual(await warnings({ maxSurge: 3, maxUnavailable: 3 }), inZones(3));
    assert.deepEqual(await warnings({ maxSurge: 3 }), []);
    assert.deepEqual(await warnings({ minimum: 1, maximum: 1 }), []);
    assert.deepEqual(await warnings({}, toImage("1877.4.0")), []);
  });

  it("warns of a move to a preview image, at its line, and not of a pool that has it already", async () => {
    const shoot = shootOf("shop");
    const trying = toImage("1877.6.0")(shoot);
    const [{ subject, message, location }, ...others] = findingsOf(await json([shoot], [trying]), "preview-image");
    assert.deepEqual([subject, location.file, others], ["garden-dev/shop/web", "shoots.json", []]);
    assert.match(message, /gardenlinux 1877\.6\.0 is a preview/);
    assert.deepEqual(findingsOf(await json([shoot], [bumped(shoot)]), "preview-image"), []);
    assert.deepEqual(findingsOf(await json([trying], [trying]), "preview-image"), []);
  });
});

describe("when a roll starts", () => {
  const maintenance = { confineSpecUpdateRollout: true, timeWindow: { begin: "230000+0100", end: "000000+0100" } };
  const confined = shootOf("shop", { maintenance });
  const annotated = (shoot, annotations) => edited(shoot, ({ metadata }) => Object.assign(metadata, { annotations }));
  const startOf = (stored, next, { now = "2027-01-03T12:00:00Z", reason = { cause: "edit" } } = {}) =>
    rollStart({ verdict: "roll", reasons: [reason], sides: { stored, next } }, new Date(now));

  it("is the next window of a shoot that confines its edits", () => {
    assert.equal(startOf(confined, confined), "2027-01-03T22:00:00Z");
    assert.equal(startOf(confined, confined, { now: "2027-01-03T23:30:00Z" }), "2027-01-04T22:00:00Z");
  });

  it("is at once where the change also starts a reconcile, or lifts the confinement", () => {
    assert.equal(startOf(confined, annotated(confined, { "gardener.cloud/operation": "reconcile" })), null);
    assert.equal(startOf(shootOf("shop", { maintenance, hibernation: { enabled: true } }), confined), null);
    assert.equal(startOf(confined, shootOf("shop")), null);
  });

  it("is the window of an operation that waits for maintenance, or of the run that raises a version", () => {
    const shoot = shootOf("shop");
    const waiting = annotated(shoot, { "maintenance.gardener.cloud/operation": "rotate-ca-start" });
    assert.equal(startOf(shoot, waiting, { reason: { cause: "rotation" } }), "2027-01-03T22:00:00Z");
    assert.equal(startOf(shoot, waiting), null);
    const reason = { cause: "maintenance", date: "2027-02-01T22:00:00Z" };
    assert.equal(startOf(shoot, shoot, { reason }), reason.date);
  });

  it("is in the table and in JSON", async () => {
    const shoots = [confined, shootOf("blog")];
    const { stdout } = await forecast(shoots, shoots.map(bumped));
    assert.match(stdout, /^roll +garden-dev\/shop +web +3 +starts \d{4}-\d\d-\d\d 22:00 UTC$/m);
    assert.match(stdout, /^roll +garden-dev\/blog +web +3$/m);
    const { pools } = await json(shoots, shoots.map(bumped));
    assert.deepEqual(
      pools.map(({ start }) => start?.slice(10)),
      [undefined, "T22:00:00Z"],
    );
  });
});
