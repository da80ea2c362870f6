import { writeFileSync } from "node:fs";
import Mocha from "mocha";

// Loaded by `npm test` into each mocha process, to report its counts whichever reporter is chosen.
const run = Mocha.prototype.run;

Mocha.prototype.run = function (done) {
  const runner = run.call(this, done);
  // At exit, since an error that is thrown after the last test still counts.
  process.once("exit", () => writeFileSync(process.env.SHOOTWRIGHT_TEST_COUNTS, JSON.stringify(runner.stats)));
  return runner;
};
