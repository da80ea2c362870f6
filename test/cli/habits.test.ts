import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { createServer, get } from "node:http";
import path from "node:path";
import { stringify } from "yaml";
import { showReadProgress } from "../../cli/read-progress";
import { wantsColour } from "../../cli/terminal";
import { edited, seedWith, shootOf, toImage } from "../report/example-fleet";
import { scratchFolder } from "../support/scratch";
import { runCli } from "./run-cli";

describe("FORCE_COLOR", () => {
  it("switches colour on in a pipe, and off on a terminal", () => {
    assert.equal(wantsColour({}, { FORCE_COLOR: "1", NO_COLOR: "1" }), true);
    assert.equal(wantsColour({ isTTY: true }, { FORCE_COLOR: "0" }), false);
    assert.equal(wantsColour({}, { FORCE_COLOR: "" }), false);
  });
});

describe("shell completion", () => {
  async function complete(line, SHELL = "bash") {
    const env = { SHELL, COMP_LINE: line, COMP_POINT: `${line.length}`, COMP_CWORD: "1" };
    return (await runCli(["completion-server", "--", ...line.split(" ")], {}, { env })).stdout.split("\n").slice(0, -1);
  }

  it("offers commands, flags and their choices, and otherwise files", async () => {
    assert.deepEqual(await complete("shootwright comp"), ["completion"]);
    assert.deepEqual(await complete("shootwright approve --pru"), ["--prune"]);
    assert.deepEqual(await complete("shootwright plan --check -o "), ["table", "json", "markdown"]);
    assert.deepEqual(await complete("shootwright completion z"), ["zsh"]);
    assert.deepEqual(await complete("shootwright plan --landscape "), []);
    assert.deepEqual(await complete("shootwright forecast ", "zsh"), ["__tabtab_complete_files__"]);
  });

  it("names the shells that it knows", async () => {
    assert.match((await runCli(["completion", "csh"])).stderr, /bash, zsh, fish/);
  });
});

describe("the progress of a long read", () => {
  /** What is written while one list has been answered and another hangs, up to the first line and then to the end. */
  async function whileReading(isTTY) {
    const server = createServer((request, response) => request.url === "/api/v1/secrets" && response.end());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const [writes, written] = [[], new EventEmitter()];
    const progress = showReadProgress(
      { isTTY, write: (text) => writes.push(text) && written.emit(/1 request/.test(text) ? "line" : "other") },
      2,
    );
    const ask = (path) =>
      get({ host: "127.0.0.1", port: server.address().port, path, agent: false }, (response) => response.resume()).on(
        "error",
        () => {},
      );
    try {
      await once(ask("/api/v1/secrets"), "close");
      ask("/apis/core.gardener.cloud/v1beta1/shoots?continue=token");
      await once(written, "line");
    } finally {
      progress.stop();
      server.closeAllConnections();
      server.close();
    }
    return writes;
  }

  it("is one line on a terminal, which is gone at the end", async () => {
    const [line, last] = (await whileReading(true)).slice(-2);
    assert.match(line, /^reading shoots: 1 request done, \d+ s$/);
    assert.equal(last, "\r\u001b[K");
  });

  it("is plain lines in a log", async () => {
    assert.match((await whileReading(false)).join(""), /^(reading \w+: \d requests? done, \d+ s\n)+$/);
  });
});

describe("annotations under GitHub Actions", () => {
  const shoot = shootOf("shop");
  const lineOf = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1;

  async function run(manifest, flags, { name = "shoots/shop.yaml", GITHUB_ACTIONS = "true" } = {}) {
    const text = stringify(manifest);
    const GITHUB_WORKSPACE = scratchFolder({ [name]: text });
    const args = ["forecast", path.join(GITHUB_WORKSPACE, name), "--live", "seed.json", "-o", "json", ...flags];
    const result = await runCli(
      args,
      { "seed.json": seedWith([shoot]) },
      { env: { GITHUB_ACTIONS, GITHUB_WORKSPACE } },
    );
    return { ...result, text, commands: result.stderr.match(/^::.*/gm) ?? [] };
  }

  it("mark the edited line of an unapproved roll and of a warning, and leave the report alone", async () => {
    const { commands, text, json } = await run(toImage("1877.6.0")(shoot), ["--check"]);
    const place = `file=shoots/shop.yaml,line=${lineOf(text, "1877.6.0")}`;
    assert.equal(
      commands[0],
      `::error ${place},title=roll%3A garden-dev/shop/web::spec.provider.workers[web].machine.image.version: 1877.4.0 -> 1877.6.0%0AIt needs approval: ${json().pools[0].id}`,
    );
    assert.ok(commands[1].startsWith(`::warning ${place},title=preview-image::`), commands[1]);
  });

  it("mark a field that all pools share, as a warning without --check, and keep a file's name as text", async () => {
    const manifest = edited(shoot, ({ spec }) =>
      Object.assign(spec.kubernetes.kubelet.kubeReserved, { memory: "2Gi" }),
    );
    const { commands, text } = await run(manifest, [], { name: "a,b:c%.yaml" });
    assert.ok(commands[0].startsWith(`::warning file=a%2Cb%3Ac%25.yaml,line=${lineOf(text, "2Gi")},`), commands[0]);
  });

  it("mark a refused value, and nothing once a roll is approved or outside GitHub", async () => {
    const older = edited(shoot, ({ spec }) => Object.assign(spec.kubernetes, { version: "1.33.0" }));
    const refused = await run(older, []);
    assert.match(
      refused.commands[0],
      new RegExp(`^::error file=shoots/shop.yaml,line=${lineOf(refused.text, "1.33.0")},`),
    );
    const manifest = toImage("1877.5.0")(shoot);
    const elsewhere = await run(manifest, [], { GITHUB_ACTIONS: "" });
    const approved = await run(manifest, ["--approve", elsewhere.json().pools[0].id]);
    assert.deepEqual([elsewhere.commands, approved.commands], [[], []]);
  });
});

describe("a seed whose cluster is called seed", () => {
  for (const command of ["plan", "forecast", "verify", "render", "approve"]) {
    it(`is not named twice by ${command}`, async () => {
      const text =
        "apiVersion: shootwright/v1\nkind: Landscape\ngardenerVersion: 1.155.2\nclusters: {seed: {kubeconfig: k}}\nseeds: [{cluster: seed}]\n";
      const { status, stderr } = await runCli([command, "--landscape", "l.yaml"], {
        "l.yaml": text,
        k: "kind: Config",
      });
      assert.equal(status, 1);
      assert.match(stderr, /seed/);
      assert.doesNotMatch(stderr, /seed seed/);
    });
  }
});
