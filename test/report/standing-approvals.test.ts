import assert from "node:assert/strict";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { unapprovedOf } from "../../features/forecast/plan/gate";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { runCli } from "../cli/run-cli";
import { manifest, set, settled, storedShoot, target } from "../forecast/example-seed";
import { inDays, profileWith } from "../maintenance/example-garden";
import { bumped, edited, landscapeFiles, shootOf } from "./example-fleet";

const [blog, shop] = [shootOf("blog", { labels: { bot: "yes" } }), shootOf("shop", { purpose: "production" })];
const development = "{match: {purpose: development}, maxNodes: 20}";

function plan(rules, shoots, manifests, ...flags) {
  const files = landscapeFiles(shoots, manifests, `rolls:\n  allow: [${rules}]\n`);
  return runCli(["plan", "--landscape", "landscape.yaml", "--check", ...flags], files);
}

async function unapproved(rules, shoots, manifests) {
  const { approvals } = (await plan(rules, shoots, manifests, "-o", "json")).json();
  return approvals.unapproved.map((id) => id.replace(/^garden-dev\/|@.*/g, ""));
}

describe("standing approvals", () => {
  it("let an image bump on a development shoot pass, and are named in each format", async () => {
    const run = (...flags) => plan(`{match: {seed: us}}, ${development}`, [blog, shop], [bumped(blog)], ...flags);
    const { status, stdout } = await run();
    assert.equal(status, 0);
    assert.match(stdout, /^roll +garden-dev\/blog +web +3 +allowed by rolls\.allow\[1\]$/m);
    assert.match((await run("-o", "markdown")).stdout, /\*\*roll\*\* \(allowed by rolls\.allow\\\[1\\\]\)/);
    const { approvals, pools } = (await run("-o", "json")).json();
    assert.deepEqual(approvals.allowed, [
      { shoot: "garden-dev/blog", pool: "web", id: pools[0].id, rule: "rolls.allow[1]" },
    ]);
  });

  it("go by their name where they have one, also in forecast", async () => {
    const files = landscapeFiles(
      [blog],
      [bumped(blog)],
      'rolls:\n  allow: [{name: bots, match: {labels: {bot: "yes"}}}]\n',
    );
    for (const manifests of [[], ["shoots.json"]]) {
      const { status, stdout } = await runCli(
        ["forecast", ...manifests, "--landscape", "landscape.yaml", "--check"],
        files,
      );
      assert.equal(status, 0);
      assert.match(stdout, /The standing approval bots allows 1 pool\./);
    }
  });

  it("leave the other shoots to their ids", async () => {
    assert.deepEqual(await unapproved(development, [blog, shop], [blog, shop].map(bumped)), ["shop/web"]);
  });

  it("do not cover a shoot that matches on one side of the change only", async () => {
    const as = (purpose, shoot) => bumped(edited(shoot, ({ spec }) => Object.assign(spec, { purpose })));
    const swapped = [as("production", blog), as("development", shop)];
    assert.deepEqual(await unapproved(development, [blog, shop], swapped), ["blog/web", "shop/web"]);
  });

  it("bound the nodes of each shoot, over all its pools", async () => {
    const double = edited(shootOf("wiki"), ({ spec }, pool) =>
      spec.provider.workers.push({ ...structuredClone(pool), name: "jobs" }),
    );
    const left = (maxNodes) =>
      unapproved(`{match: {}, maxNodes: ${maxNodes}}`, [blog, double], [blog, double].map(bumped));
    assert.deepEqual(await left(6), []);
    assert.deepEqual(await left(5), ["wiki/web", "wiki/jobs"]);
    assert.deepEqual(await left(2), ["blog/web", "wiki/web", "wiki/jobs"]);
  });

  it("never cover a removal or a doubt", async () => {
    const renamed = edited(blog, (_, pool) => Object.assign(pool, { name: "new" }));
    assert.deepEqual(await unapproved("{match: {}}", [blog], [renamed, edited(shop, () => {})]), [
      "blog/web",
      "shop/web",
    ]);
  });

  it("allow a CloudProfile's rolls only in the shoots that they match", async () => {
    const profile = profileWith({ images: { "1877.4.0": inDays(9), "1877.5.0": {} } });
    const { status, stdout } = await plan(development, [blog, shop], [profile]);
    assert.equal(status, 2);
    assert.match(stdout, /shop +web +3 +production, starts .*\n.*blog +web +3 +allowed by rolls\.allow\[0\], starts/);
    assert.equal((await plan(development, [blog], [profile])).status, 0);
  });

  it("refuse a rule without a match, and a misspelt one, at their line", async () => {
    for (const rule of ["{maxNodes: 3}", "{match: {purpose: developement}}", "{match: {prpose: development}}"]) {
      const { status, stderr } = await plan(rule, [blog], [bumped(blog)]);
      assert.equal(status, 1);
      assert.match(stderr, /landscape\.yaml:11:/);
    }
  });

  it("judge one shoot's forecast as the whole gate does", () => {
    const manifests = [manifest(storedShoot(set({ "pool.machine.type": "m5.xlarge" })))];
    const forecast = forecastFleet({ live: liveFleetOf(settled(storedShoot())), manifests }, target());
    const open = (rolls) => unapprovedOf(forecast, "eu", { approved: [], ...rolls }).length;
    assert.equal(open({}), 1);
    assert.equal(open({ approved: [forecast.pools[0].id] }), 0);
    assert.equal(open({ allow: [{ match: { purpose: "evaluation", seed: "eu" } }] }), 0);
    assert.equal(open({ allow: [{ match: { purpose: "development" } }] }), 1);
  });
});
