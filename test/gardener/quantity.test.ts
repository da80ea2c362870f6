import assert from "node:assert/strict";
import { addQuantities, formatQuantity, parseQuantity, quantity } from "../../gardener/quantity";
import { readVectors } from "../vectors/read-vectors";

describe("quantities", () => {
  const vectors = readVectors("quantities");

  it("prints and refuses what apimachinery does", () => {
    for (const { input, text } of vectors.filter((vector) => "input" in vector)) {
      const parsed = parseQuantity(input);
      assert.equal(parsed && formatQuantity(parsed), text, JSON.stringify(input));
    }
  });

  it("sums as Gardener does", () => {
    for (const { sum, text } of vectors.filter((vector) => "sum" in vector)) {
      assert.equal(formatQuantity(addQuantities(quantity(sum[0]), quantity(sum[1]))), text, sum.join(" + "));
    }
  });

  it("refuses an exponent that would fill the memory", () => {
    assert.equal(parseQuantity("1e999999999"), undefined);
  });
});
