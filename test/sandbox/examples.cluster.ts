import assert from "node:assert/strict";
import { checkout } from "../../sandbox/folders";
import { startProcess } from "../../sandbox/processes";

describe("the examples of npm start", function () {
  this.timeout(360_000);
  const shown = {
    "seed-move": /The keys are the same/,
    upgrade: /v1\.140\.5 -> v1\.155\.2.*The keys are the same/s,
    credentials: /cannot delete.*updated 1 secret.*nothing is stuck/s,
    "dual-stack": /dual-stack/,
    fleet: /Nothing was written.*is used up.*Each shoot rolled once/s,
    operator: /upgrade from 1\.\d+\.\d+ to /,
    migration:
      /shootwright draft.*shootwright rehearse.*Verification passed.*stop the new side.*a second attempt deletes Garden.*Downtime: \d.*the retirement deletes:/s,
  };

  for (const [name, pattern] of Object.entries(shown)) {
    it(`plays ${name}`, async () => {
      const args = ["scripts/run.js", "sandbox/start.ts", name];
      const { status, output } = await startProcess(process.execPath, args, { cwd: checkout }).done;
      assert.equal(status, 0, output);
      assert.match(output, pattern);
    });
  }
});
