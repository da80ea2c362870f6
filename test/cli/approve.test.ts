import assert from "node:assert/strict";
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { editList } from "../../cli/approve/edit-list";
import { bumped, edited, landscapeFiles, landscapeHead, shootOf } from "../report/example-fleet";
import { scratchFolder } from "../support/scratch";
import { runCli } from "./run-cli";

describe("editing a list of approvals", () => {
  const place = ["rolls", "approved"];
  const edit = { add: [{ id: "a/new@1", comment: "roll" }], remove: ["old"] };
  const entry = "- a/new@1 # roll";
  const cases = {
    "a block list with comments": [
      "# top\nrolls:\n  approved: # why\n    # ticket 7\n    - old # gone\n    - 'kept'   # stays\n\n    # later\nx:   1\n",
      `# top\nrolls:\n  approved: # why\n    # ticket 7\n    - 'kept'   # stays\n    ${entry}\n\n    # later\nx:   1\n`,
    ],
    "a list at its key's margin, without a last line end": [
      "rolls:\n  approved:\n  - old",
      `rolls:\n  approved:\n  ${entry}`,
    ],
    "an empty flow list": [
      "rolls:\n    approved: [] # ids\n    allow: []\n",
      `rolls:\n    approved: # ids\n        ${entry}\n    allow: []\n`,
    ],
    "no value": ["rolls:\n  approved:\nx: 1\n", `rolls:\n  approved:\n    ${entry}\nx: 1\n`],
    "no value but a comment": ["rolls:\n  approved: # ids\n", `rolls:\n  approved: # ids\n    ${entry}\n`],
    "a null": ["rolls:\n  approved: null\n", `rolls:\n  approved:\n    ${entry}\n`],
    "no list": ["rolls:\n  allow: []\nx: 1\n", `rolls:\n  allow: []\n  approved:\n    ${entry}\nx: 1\n`],
    "an empty section": ["rolls:\nx: 1\n", `rolls:\n  approved:\n    ${entry}\nx: 1\n`],
    "no section, between document markers": [
      "---\nx: 1 # one\n---\n",
      `---\nx: 1 # one\nrolls:\n  approved:\n    ${entry}\n---\n`,
    ],
    "a flow list": ["rolls: {approved: [old, kept]} # c\n", 'rolls: {approved: [kept, "a/new@1"]} # c\n'],
    "a flow list with a line for each": [
      "rolls:\n  approved: [\n    old, # gone\n    kept # stays\n  ]\n",
      'rolls:\n  approved: [\n    kept, # stays\n    "a/new@1"\n  ]\n',
    ],
    JSON: ['{"rolls": {"approved": [\n  "old"\n]}}\n', '{"rolls": {"approved": [\n  "a/new@1"\n]}}\n'],
  };
  for (const [title, [before, after]] of Object.entries(cases)) {
    it(`changes nothing else, given ${title}`, () => assert.equal(editList(before, place, edit), after));
  }

  it("refuses a list that another field shares, or that stands elsewhere", () => {
    for (const text of [
      "rolls: {approved: &a [old]}\nx: *a\n",
      "x: &a [old]\nrolls: {approved: *a}\n",
      "x: &a {approved: [old, kept]}\nrolls: {<<: *a}\n",
    ])
      assert.equal(editList(text, place, edit), undefined, text);
  });

  it("keeps an odd id and its comment as text", () => {
    const text = editList("", [], { add: [{ id: "a: #b\n- c", comment: "x\n- y" }], remove: [] });
    assert.deepEqual(parse(text), ["a: #b\n- c"]);
  });

  it("gives the right list in every style, and leaves JSON valid", () => {
    const ids = ["a/b@1", "seed:eu@2", "c/d@3", "e/f@4"];
    const styles = [
      JSON.stringify,
      (it) => JSON.stringify(it, undefined, "\t"),
      stringify,
      (it) => stringify(it, { collectionStyle: "flow", lineWidth: 20 }),
    ];
    const property = fc.property(
      fc.subarray(ids),
      fc.subarray(ids),
      fc.subarray(["n@1", "n@2"]),
      fc.nat(3),
      (present, remove, add, style) => {
        const text = styles[style]({ rolls: { approved: present }, x: [1] });
        const { rolls, x } = (style < 2 ? JSON.parse : parse)(
          editList(text, place, { add: add.map((id) => ({ id, comment: "c" })), remove }),
        );
        assert.deepEqual([rolls.approved ?? [], x], [[...present.filter((id) => !remove.includes(id)), ...add], [1]]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("shootwright approve", () => {
  const [blog, shop] = [shootOf("blog"), shootOf("shop", { purpose: "production" })];

  function project(rolls, shoots = [blog, shop], manifests = shoots.map(bumped)) {
    const files = Object.entries(landscapeFiles(shoots, manifests, rolls));
    const folder = scratchFolder(
      Object.fromEntries(files.map(([name, it]) => [name, typeof it === "string" ? it : JSON.stringify(it)])),
    );
    const file = path.join(folder, "landscape.yaml");
    return {
      folder,
      file,
      run: (command, ...flags) => runCli([command, "--landscape", file, ...flags]),
      rolls: () => readFileSync(file, "utf8").slice(landscapeHead.length),
    };
  }

  it("opens the gate with the ids that no rule covers, and then changes nothing", async () => {
    const allow = "rolls:\n  allow: [{match: {purpose: development}}] # bots\n";
    const { run, rolls } = project(allow);
    const [id] = (await run("plan", "-o", "json")).json().approvals.unapproved;
    const { status, stdout } = await run("approve");
    assert.equal(status, 0);
    assert.match(stdout, /1877\.4\.0 -> 1877\.5\.0.*Added 1 approval to /s);
    assert.equal((await run("plan", "--check")).status, 0);
    assert.match((await run("approve", "--prune")).stdout, /Nothing to change/);
    assert.equal(rolls(), `${allow}  approved:\n    - ${id} # roll\n`);
  });

  it("removes spent ids only with --prune, and adds none with --no-add or --dry-run", async () => {
    const spent = "rolls:\n  approved:\n    - garden-dev/gone/web@00000000 # roll\n";
    const { run, rolls } = project(spent);
    assert.match((await run("approve", "--prune", "--dry-run")).stdout, /Would add 2 .*Would remove 1 /s);
    assert.equal(rolls(), spent);
    await run("approve", "--prune", "--no-add");
    assert.equal(rolls(), "rolls:\n  approved:\n");
    const other = project(spent);
    assert.match(
      (await other.run("approve")).stdout,
      /gone\/web@00000000\nTo remove them, run this again with --prune/,
    );
    assert.equal(parse(other.rolls()).rolls.approved.length, 3);
  });

  it("removes the id that a revert would revive", async () => {
    const forward = project("", [blog]);
    await forward.run("approve");
    const [old] = parse(forward.rolls()).rolls.approved;
    const { run, rolls } = project(forward.rolls(), [bumped(blog)], [edited(blog, () => {})]);
    assert.equal((await run("approve")).status, 2);
    assert.equal((await run("approve", "--prune")).status, 0);
    assert.ok(!rolls().includes(old));
    assert.equal((await run("plan", "--check")).status, 0);
  });

  it("writes nothing after an error, when every approval would look spent", async () => {
    const text = "rolls: {approved: [garden-dev/blog/web@00000000]}\n";
    const { run, rolls, folder } = project(text);
    writeFileSync(path.join(folder, "seed.json"), "{");
    const { status, stderr } = await run("approve", "--prune");
    assert.deepEqual([status, rolls()], [1, text]);
    assert.match(stderr, /seed\.json/);
  });

  it("adds no id for a manifest without a live Shoot, and says that the gate stays shut", async () => {
    const { run, rolls } = project("", [blog], [blog, shop].map(bumped));
    const { status, stdout } = await run("approve");
    assert.equal(status, 2);
    assert.match(stdout, /No id approves a manifest without a live Shoot/);
    assert.doesNotMatch(rolls(), /shop/);
  });

  it("keeps the file's line ends, byte order mark, mode and link", async () => {
    const { file, folder } = project("", [blog]);
    const saved = `\ufeff${landscapeHead.replaceAll("\n", "\r\n")}`;
    writeFileSync(file, saved);
    chmodSync(file, 0o640);
    const link = path.join(folder, "link.yaml");
    symlinkSync(file, link);
    await runCli(["approve", "--landscape", link]);
    assert.equal(
      readFileSync(file, "utf8").replace(/@\w+/, ""),
      `${saved}rolls:\r\n  approved:\r\n    - garden-dev/blog/web # roll\r\n`,
    );
    assert.deepEqual([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777], [true, 0o640]);
  });

  it("creates and prunes a file for --approvals", async () => {
    const at = (name) => path.join(folder, name);
    const { folder } = project("");
    const flags = ["--live", at("seed.json"), "--approvals", at("approved.yaml")];
    assert.equal((await runCli(["approve", at("shoots.json"), ...flags])).status, 0);
    assert.equal((await runCli(["forecast", at("shoots.json"), ...flags, "--check"])).status, 0);
    await runCli(["approve", ...flags, "--prune"]);
    assert.equal(readFileSync(at("approved.yaml"), "utf8").trim(), "");
  });

  it("refuses flags that would make ids for another change than the file's", async () => {
    const { run } = project("");
    assert.match((await run("approve", "--gardener-version", "1.155.2")).stderr, /takes no --gardener-version/);
    assert.match((await run("approve", "shoots.json")).stderr, /takes no manifests/);
    assert.match((await runCli(["approve", "--live", "seed.json"])).stderr, /say which file to edit/);
  });
});
