import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { runProcess } from "../../sandbox/processes";
import { findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";
import { chart, edited, exampleGarden, planGarden } from "./garden-case";

describe("a chart that only Helm can read", () => {
  const garden = edited(exampleGarden, { "spec.unheardOf": true });
  const plan = (address) => planGarden({ garden, section: { operator: { chart: address } } });
  const { PATH } = process.env;
  let helm;
  let archive;

  before(async function () {
    this.timeout(180_000);
    helm = await findTool("helm");
    const folder = scratchFolder();
    await runProcess(helm, ["package", chart, `--destination=${folder}`]);
    archive = path.join(folder, "gardener-operator-0.1.0.tgz");
  });
  beforeEach(() => {
    process.env.PATH = path.dirname(helm);
  });
  afterEach(() => {
    process.env.PATH = PATH;
  });

  it("gives its CRD from an archive", async () => {
    assert.deepEqual((await plan(archive)).errors, ["crd-field-unknown"]);
  });

  it("gives its CRD from a server, or Helm's error", async () => {
    const server = createServer((request, response) => {
      if (request.url === "/operator.tgz") response.end(readFileSync(archive));
      else response.writeHead(404).end();
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const address = `http://127.0.0.1:${server.address().port}`;
    try {
      assert.deepEqual((await plan(`${address}/operator.tgz`)).errors, ["crd-field-unknown"]);
      assert.match((await plan(`${address}/gone.tgz`)).findings[0].message, /helm template failed: .*404/);
    } finally {
      server.close();
    }
  });

  it("is reported as unchecked without Helm", async () => {
    process.env.PATH = scratchFolder();
    const [{ code, message }] = (await plan(archive)).findings;
    assert.equal(code, "operator-chart-unreadable");
    assert.match(message, /helm is not on PATH/);
  });
});
