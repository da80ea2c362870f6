import assert from "node:assert/strict";
import { checkLandscapeApprovals } from "../../planner/gate";
import { reportMarkdown } from "../../planner/report/markdown";
import { statusOf } from "../../planner/report/report";
import { reportText } from "../../planner/report/text";

function rolling(index, reason = {}) {
  return {
    shoot: `garden-dev/s${index}`,
    pool: "cpu",
    verdict: "roll",
    id: `garden-dev/s${index}/cpu@00000000`,
    key: { before: "a", after: "b" },
    hashVersion: { before: 2, after: 2 },
    reasons: [{ cause: "edit", field: "spec.x", before: "1", after: "2", ...reason }],
    nodes: { current: 3, minimum: 1, maximum: 5 },
  };
}

function reportOf(pools, findings = [], consents = []) {
  return { pools, shoots: pools, findings, gate: checkLandscapeApprovals([{ seed: "eu", pools }], consents, []) };
}

describe("printing a report", () => {
  it("speaks of a missing forecast only where nothing else was planned", () => {
    const failed = reportOf([], [{ code: "invalid-value", severity: "error", subject: "x", message: "m", fix: "f" }]);
    assert.match(reportMarkdown(failed), /No forecast: 1 error/);
    assert.match(reportMarkdown({ ...failed, lines: ["Network a: held"] }), /The plan is incomplete: 1 error/);
  });

  it("keeps users' text as text in Markdown", () => {
    const reason = { before: "a|b`c", after: "<img src=x>\n# h", note: "ask @team about *this* <b>[x](y) #12" };
    const row = reportMarkdown(reportOf([rolling(0, reason)])).match(/^\| \*\*roll.*/m)[0];
    assert.equal(
      row,
      "| **roll** | `garden-dev/s0` | `cpu` | 3 | `spec.x`: ``a\\|b`c`` → `<img src=x>\\n# h`<br>" +
        "ask `@team` about \\*this\\* \\<b\\>\\[x\\](y) `#12` |",
    );
  });

  it("fits a pull request comment, and still counts everything", () => {
    const pools = Array.from({ length: 2000 }, (_, index) => rolling(index));
    const findings = pools.map(({ shoot }) => ({
      code: "c",
      severity: "warning",
      subject: shoot,
      message: "m",
      fix: "f",
    }));
    const markdown = reportMarkdown({ ...reportOf(pools, findings), lines: pools.map(({ id }) => id) }, { all: true });
    assert.ok(Buffer.byteLength(markdown) < 65_536);
    assert.match(markdown, /2000 to roll \(6000 nodes\)/);
    const shown = markdown.match(/^\| \*\*roll/gm).length;
    assert.match(markdown, new RegExp(`\\| ${2000 - shown} more rows`));
  });

  it("lets no value redraw a terminal", () => {
    assert.match(reportText(reportOf([rolling(0, { after: "\u001b[2J\rx" })])), /1 -> \\u001b\[2J\\u000dx/);
  });

  it("shows the part in which two long values differ", () => {
    const [before, after] = ["old", "new"].map((word) => `${"x".repeat(300)}${word}`);
    assert.match(reportText(reportOf([rolling(0, { before, after })])), /: \.\.\.x{20}old -> \.\.\.x{20}new$/m);
  });

  it("gates on a step that needs consent as on a roll", () => {
    const report = reportOf([], [], [{ id: "step@1", subject: "a step", reason: "why" }]);
    assert.match(reportText(report), /^ {2}- step@1 # a step$/m);
    assert.deepEqual([statusOf(report, false), statusOf(report, true)], [0, 2]);
  });
});
