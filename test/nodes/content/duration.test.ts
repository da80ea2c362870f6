import assert from "node:assert/strict";
import { formatDuration, parseDuration } from "../../../gardener/duration";

describe("Go's durations", () => {
  it("are printed as Go prints them", () => {
    const cases = {
      "0": "0s",
      "4m": "4m0s",
      "90s": "1m30s",
      "10s": "10s",
      "4h": "4h0m0s",
      "1.5h": "1h30m0s",
      "+1h2m3.40s": "1h2m3.4s",
      ".5s": "500ms",
      "1500us": "1.5ms",
      "100ns": "100ns",
      "2000ns": "2\u00b5s",
    };
    for (const [text, printed] of Object.entries(cases)) assert.equal(formatDuration(parseDuration(text)), printed);
  });

  it("refuse what Go refuses, and negative ones", () => {
    for (const text of ["", "5", "1d", "s", ".s", "1m 30s", "1m30", "1s\n", "-1s", "9999999h"]) {
      assert.equal(parseDuration(text), undefined, text);
    }
  });
});
