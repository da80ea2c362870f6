import assert from "node:assert/strict";
import { codesOf, profileWith, run, seedOf, shootWith } from "./example-garden";

const ICAL = require("ical.js");

const january = ["--from", "2031-01-01", "--until", "2031-02-01"];
const profile = profileWith({
  images: { "1877.4.0": "2031-01-10T12:00:00Z", "1877.5.0": {} },
  kubernetes: { "1.33.0": "2031-01-20T00:00:00Z", "1.34.1": {} },
});
const older = ({ spec }) => Object.assign(spec.kubernetes, { version: "1.33.0" });
const seed = seedOf([shootWith("a", { edit: older }), ...["b", "c", "d"].map((name) => shootWith(name))], profile);
const eventsOf = (text) =>
  new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((it) => new ICAL.Event(it));

describe("the maintenance calendar", () => {
  it("lists and counts only the shoots of a filter, and checks them all", async () => {
    const one = await run("maintenance", seed, [...january, "--shoot", "b"]);
    assert.match(one.stdout, /takes 3 nodes in 1 of 1 shoot\. The filter hides 3 shoots/);
    assert.doesNotMatch(one.stdout, /garden-dev\/[acd]/);
    const ics = await run("maintenance", seed, [
      ...january,
      "--project",
      "dev",
      "--seed",
      "eu",
      "--shoot",
      "a",
      "-o",
      "ics",
    ]);
    assert.equal(eventsOf(ics.stdout).length, 2);
    const none = await run("maintenance", seed, [...january, "-l", "team=nobody", "--check", "-o", "json"]);
    assert.deepEqual([none.status, none.json().windows, codesOf(none.json())], [2, [], ["filter-matches-nothing"]]);
  });

  it("does not title a hibernated shoot's event by its nodes", async () => {
    const asleep = shootWith("a", { edit: (shoot) => Object.assign(shoot, { status: { hibernated: true } }) });
    const { stdout } = await run("maintenance", seedOf([asleep], profile), [...january, "-o", "ics"]);
    assert.deepEqual(
      eventsOf(stdout).map(({ summary }) => summary),
      ["garden-dev/a: maintenance updates the hibernated shoot"],
    );
  });

  it("does not call the calendar quiet when it covers no shoot", async () => {
    const { stdout } = await run(
      "maintenance",
      seedOf([], profile),
      [...january, "--gardener-version", "1.155.2"],
      [shootWith()],
    );
    assert.match(stdout, /^No live shoot is forecast\./);
  });

  it("shows each day with its shoots, nodes, bar and causes", async () => {
    const { stdout } = await run("maintenance", seed, [...january, "--gardener-version", "1.155.2"]);
    assert.equal(
      stdout,
      `DAY (UTC)       SHOOTS   NODES
2031-01-10 Fri       4      12  ████████████████████
  gardenlinux 1877.4.0 has expired, so maintenance raises it to 1877.5.0.
    garden-dev/a, garden-dev/b, garden-dev/c and 1 more
2031-01-20 Mon       1       3  █████
  Kubernetes 1.33.0 has expired, so maintenance raises it to 1.34.1.
    garden-dev/a

From 2031-01-01T00:00:00Z to 2031-02-01T00:00:00Z, maintenance takes 15 nodes in 4 of 4 shoots.
`,
    );
  });

  it("points out a night that crosses midnight in UTC, and not the same rolls in a large fleet", async () => {
    const windows = [
      ["220000+0000", "230000+0000"],
      ["020000+0000", "030000+0000"],
    ];
    const busy = Array.from({ length: 6 }, (_, index) => shootWith(`s${index}`, { window: windows[index % 2] }));
    const current = (_, pool) => Object.assign(pool.machine.image, { version: "1877.5.0" });
    const quiet = Array.from({ length: 20 }, (_, index) => shootWith(`q${index}`, { edit: current }));
    const play = async (shoots) =>
      (await run("maintenance", seedOf(shoots, profile), [...january, "-o", "json"])).json();
    const { subject, message } = (await play(busy)).findings.find(({ code }) => code === "busy-night");
    assert.deepEqual(
      [subject, message],
      ["2031-01-10", "6 of 6 shoots roll within twelve hours of 22:00 UTC, with 18 nodes"],
    );
    assert.deepEqual(codesOf(await play([...busy, ...quiet])), []);
  });

  it("writes events that another parser reads, with UIDs that outlast the span", async () => {
    const events = eventsOf((await run("maintenance", seed, [...january, "-o", "ics"])).stdout);
    assert.equal(new Set(events.map(({ uid }) => uid)).size, 5);
    const { summary, startDate, endDate, description } = events[4];
    assert.deepEqual(
      [summary, startDate.toString(), endDate.toString()],
      ["garden-dev/a: maintenance takes 3 nodes", "2031-01-20T22:00:00Z", "2031-01-20T23:00:00Z"],
    );
    assert.match(description, /^web: roll\. Kubernetes 1.33.0 has expired/);
    const later = await run("maintenance", seed, ["--from", "2031-01-05", "--until", "90d", "-o", "ics"]);
    assert.deepEqual(
      eventsOf(later.stdout).map(({ uid }) => uid),
      events.map(({ uid }) => uid),
    );
  });

  it("writes no calendar from a failed read", async () => {
    const { status, stdout } = await run("maintenance", "{", [...january, "-o", "ics"]);
    assert.deepEqual([status, stdout], [1, ""]);
  });

  it("keeps a name as text in every format", async () => {
    const odd = seedOf([shootWith("x|`\u001b[2J\r\nEND:VEVENT")], profile);
    const print = async (format) => (await run("maintenance", odd, [...january, "-o", format])).stdout;
    for (const format of ["table", "markdown", "ics", "json"])
      assert.ok(!(await print(format)).includes("\u001b"), format);
    assert.equal(eventsOf(await print("ics")).length, 1);
    const row = (await print("markdown")).split("\n").find((line) => line.startsWith("| 2031-01-10"));
    assert.equal(row.split(/(?<!\\)\|/).length, 7);
  });
});
