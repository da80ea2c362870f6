import assert from "node:assert/strict";
import { meetsAll, parseSelector } from "../../planner/report/label-selector";
import { listOf, runCli } from "../cli/run-cli";
import { bumped, edited, forecast, seedWith, shootOf } from "./example-fleet";

const asleep = { hibernation: { enabled: true }, status: { hibernated: true } };
const count = (text, part) => text.split(part).length - 1;
/** On a screen 120 characters wide. */
const screenLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 120)), 0);

describe("the report of an image bump on 40 shoots", () => {
  const shoots = Array.from({ length: 40 }, (_, index) => {
    const shoot = shootOf(`cluster-${String(index).padStart(2, "0")}`, {
      namespace: ["garden-shop", "garden-search", "garden-billing"][index % 3],
      purpose: index >= 30 ? "production" : "development",
      region: index % 2 ? "eu-1" : "us-1",
      pool: { name: index % 4 ? "web" : "workers", zones: ["a", "b", "c"] },
      ...(index < 4 && asleep),
    });
    shoot.spec.provider.type = "aws";
    return shoot;
  });
  const print = async (...flags) => (await forecast(shoots, shoots.map(bumped), flags)).stdout;

  it("fits on one screen, and still names every shoot", async () => {
    const text = await print();
    assert.ok(screenLines(text) <= 30, text);
    for (const { metadata } of shoots) assert.match(text, new RegExp(`${metadata.namespace}:[^;]*${metadata.name}`));
  });

  it("fits there from a garden too, when each shoot waits for a window of its own", async () => {
    const stored = seedWith(shoots).items.map(({ spec: { shoot } }, index) => {
      const at = (hour) => `${String(hour % 24).padStart(2, "0")}0000+0000`;
      const timeWindow = { begin: at(index), end: at(index + 1) };
      return { ...shoot, spec: { ...shoot.spec, maintenance: { confineSpecUpdateRollout: true, timeWindow } } };
    });
    const { cloudProfile } = seedWith(shoots).items[0].spec;
    const files = { "garden.json": listOf([cloudProfile, ...stored]), "shoots.json": listOf(stored.map(bumped)) };
    const { stdout } = await runCli(["forecast", "shoots.json", "--live", "garden.json"], files);
    assert.match(stdout, /^roll +10 shoots .* production, start from .* UTC$/m);
    assert.ok(screenLines(stdout) <= 40, stdout);
  });

  it("says the edit and its advice once, with production first and the hibernated shoots marked", async () => {
    const text = await print();
    assert.equal(count(text, "spec.provider.workers[*].machine.image.version: 1877.4.0 -> 1877.5.0"), 1);
    assert.equal(count(text, "fix: To keep the capacity"), 1);
    const rows = text
      .match(/^roll .*/gm)
      .map((row) => row.split(/ {2,}/))
      .map(([, shoots, , nodes, marks]) => [shoots, nodes, marks]);
    assert.deepEqual(rows[0], ["10 shoots", "30", "production"]);
    assert.deepEqual(rows.slice(1).sort(), [
      ["26 shoots", "78", undefined],
      ["4 shoots", "0", "hibernated"],
    ]);
  });

  it("has the same rows in Markdown, and one for each pool with --all", async () => {
    const rows = (await print("-o", "markdown")).match(/^\| \*\*roll.*/gm);
    assert.equal(rows.length, 3);
    assert.match(rows[0], /^\| \*\*roll\*\* \(production\) \| \*\*10 shoots\*\*<br>.*`cluster-39`.*1877\.5\.0/);
    assert.equal((await print("--all")).match(/^roll +garden-/gm).length, 40);
  });
});

describe("the report of a few edits", () => {
  it("keeps different edits apart, and puts that of production first", async () => {
    const [blog, shop] = [shootOf("blog"), shootOf("shop", { purpose: "production" })];
    const larger = edited(shop, (_, pool) => Object.assign(pool.machine, { type: "large" }));
    const { stdout } = await forecast([blog, shop], [bumped(blog), larger]);
    assert.match(
      stdout,
      /shop .* production\n +\S+\[web\]\.machine\.type: small -> large\n.*blog .*\n +\S+image\.version/s,
    );
  });

  it("gives each piece of advice once", async () => {
    const shoots = [shootOf("blog"), shootOf("shop")];
    const renamed = shoots.map((shoot) =>
      edited(shoot, (_, pool) => Object.assign(pool, { name: shoot.metadata.name })),
    );
    for (const output of ["table", "markdown"]) {
      assert.equal(count((await forecast(shoots, renamed, ["-o", output])).stdout, "Add the new pool first"), 1);
    }
  });
});

describe("the filters", () => {
  const shoots = [
    shootOf("blog", { labels: { team: "web" }, pool: { maxUnavailable: 1 } }),
    shootOf("ledger", { namespace: "garden-pay", labels: { team: "pay", tier: "gold" }, status: { seedName: "us" } }),
    shootOf("shop", { labels: { team: "web", tier: "gold" } }),
  ];
  const run = (...flags) => forecast(shoots, shoots.slice(0, 2).map(bumped), flags);

  for (const [flags, expected] of [
    [["--shoot", "shop"], "shop"],
    [["--shoot", "garden-dev/blog,ledger"], "blog ledger"],
    [["--project", "pay"], "ledger"],
    [["--project", "garden-dev"], "blog shop"],
    [["--seed", "us"], "ledger"],
    [["--selector", "team=web,tier"], "shop"],
    [["-l", "tier=gold", "--project", "dev"], "shop"],
  ]) {
    it(`list ${expected} for ${flags.join(" ")}`, async () => {
      const json = (await run(...flags, "-o", "json")).json();
      for (const entries of [json.pools, json.shoots])
        assert.equal(entries.map(({ shoot }) => shoot.split("/")[1]).join(" "), expected);
    });
  }

  it("never narrow what --check judges, and say what they hide", async () => {
    const { status, stdout } = await run("--shoot", "shop", "--check");
    assert.equal(status, 2);
    assert.doesNotMatch(stdout, /^roll|No node is replaced|drains-before-replacement/m);
    assert.match(stdout, /2 to roll.*The filter hides 2 shoots.*2 pools need approval/s);
    assert.equal((await run("--shoot", "shop", "-o", "json")).json().approvals.unapproved.length, 2);
    assert.match((await run("--shoot", "blog")).stdout, /drains-before-replacement/);
  });

  it("hide no error", async () => {
    const older = edited(shoots[0], ({ spec }) => Object.assign(spec.kubernetes, { version: "1.33.0" }));
    const { status, stdout } = await forecast(shoots, [older], ["--shoot", "shop", "-o", "markdown"]);
    assert.equal(status, 1);
    assert.match(stdout, /\*\*error\*\* `garden-dev\/blog`/);
  });

  it("warn when nothing matches, and refuse what is no selector", async () => {
    assert.match((await run("--shoot", "shpo")).stdout, /filter-matches-nothing/);
    const { status, stderr } = await run("--selector", "team:web");
    assert.equal(status, 1);
    assert.match(stderr, /KEY=VALUE/);
  });

  it("read selectors as kubectl does", () => {
    const selects = (text) => meetsAll(parseSelector(text), { "example.com/team": "web", empty: "" });
    const matching = [
      "example.com/team==web",
      "example.com/team in (pay, web),empty=",
      "tier!=gold",
      "tier notin (gold)",
      "!tier",
      "empty",
    ];
    const others = [
      "example.com/team = pay",
      "example.com/team notin (pay,web)",
      "tier=",
      "constructor",
      "empty,!empty",
    ];
    assert.deepEqual([...matching, ...others].filter(selects), matching);
    assert.deepEqual(
      ["", "a,", "a in b", "=b", "a=b=c"].flatMap((text) => parseSelector(text) ?? []),
      [],
    );
  });
});
