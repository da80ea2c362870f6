import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { runCli } from "./run-cli";

const root = join(__dirname, "../fixtures/cases");

function fits(verdict, expected) {
  return (
    verdict !== undefined && (expected.not ? !expected.not.includes(verdict) : [expected].flat().includes(verdict))
  );
}

describe("the cases in test/fixtures/cases", () => {
  for (const name of globSync("*/case.json", { cwd: root }).map(dirname).sort()) {
    const read = (file) => readFileSync(join(root, name, file), "utf8");
    const { about, args, expect } = JSON.parse(read("case.json"));

    it(`${name}: ${about}`, async () => {
      const files = globSync("**", { cwd: join(root, name), dot: true }).map((file) => [file, read(file)]);
      const { status, stdout, stderr, json } = await runCli(args, Object.fromEntries(files));
      assert.equal(status, expect.exit, stderr + stdout);
      const verdicts = new Map(json().pools.map(({ shoot, pool, verdict }) => [`${shoot}/${pool}`, verdict]));
      for (const [pool, expected] of Object.entries(expect.verdicts ?? {})) {
        assert.ok(
          fits(verdicts.get(pool), expected),
          `${pool} is ${verdicts.get(pool)}, not ${JSON.stringify(expected)}`,
        );
      }
      for (const text of expect.mentions ?? []) assert.ok(stdout.includes(text), `${text} is missing in ${stdout}`);
      for (const text of expect.absent ?? []) assert.ok(!stdout.includes(text), `${text} is in ${stdout}`);
    });
  }
});
