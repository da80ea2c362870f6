import assert from "node:assert/strict";
import { z } from "zod";
import { documentOf, parseDocument } from "../../input/document";
import { parseDocuments } from "../../input/parse-documents";

const source = z.union([z.strictObject({ kubeconfig: z.string() }), z.strictObject({ snapshot: z.string() })]);
const schema = z.strictObject({
  version: z.string().optional(),
  replicas: z.number().min(1).optional(),
  ranges: z.array(z.string()).min(1).max(2).optional(),
  amount: z.union([z.string(), z.number()]).optional(),
  seeds: z.array(z.strictObject({ cluster: z.string(), owner: z.enum(["gardenlet", "stack"]).optional() })).optional(),
  clusters: z.record(z.string(), source).optional(),
  step: z
    .discriminatedUnion("type", [z.object({ type: z.literal("a") }), z.object({ type: z.literal("b") })])
    .optional(),
  data: z.record(z.string(), z.string()).optional(),
  odd: z
    .number()
    .refine((value) => value % 2 === 1, { error: "is even", params: { fix: "Add one." } })
    .optional(),
});

function problems(text) {
  const { findings } = parseDocument(parseDocuments(text, "in.yaml").value[0], schema, "test");
  return findings.map(({ location, message, fix }) => `${location.line}: ${message} | ${fix}`);
}

describe("findings from a schema", () => {
  const cases = {
    "version: 1.30": ['1: version must be text, but 1.30 without quotes is a number | Write "1.30", in quotes.'],
    "version: no": ['1: version must be text, but no without quotes is a boolean | Write "no", in quotes.'],
    "verison: a": ["1: verison is not a known field | Did you mean version?"],
    'replicas: "2"': ["1: replicas must be a number, but is text | Write a number, without quotes."],
    "amount: []": ["1: amount must be text or a number, but is a list | Write text or a number."],
    "seeds:\n- cluster: a\n- owner: stak": [
      "3: seeds[1].cluster is missing | Add cluster (text).",
      '3: seeds[1].owner cannot be "stak" | Did you mean stack? It must be one of gardenlet, stack.',
    ],
    "clusters:\n  a.b:\n    snapshot: 1": [
      '3: clusters["a.b"].snapshot must be text, but 1 without quotes is a number | Write "1", in quotes.',
    ],
    "step: {type: other}": ['1: step.type cannot be "other" | Write one of a, b.'],
    "data:\n  pin: 123456": ["2: data.pin must be text, but is a number | Put the value in quotes."],
    "replicas: 0": ["1: replicas (0): is too small | Give at least 1."],
    "ranges: []": ["1: ranges: is empty | Give at least 1 entry."],
    "ranges: [a, b, c]": ["1: ranges: is too large | Give at most 2 entries."],
    "odd: 2": ["1: odd (2): is even | Add one."],
    "just text": ["1: the document must be a mapping, but is text | Write a mapping."],
  };
  for (const [text, expected] of Object.entries(cases)) {
    it(JSON.stringify(text), () => assert.deepEqual(problems(text), expected));
  }

  it("never names a number whose spelling it cannot know", () => {
    const [finding] = parseDocument(documentOf("seed", { version: 1.3 }), schema, "test").findings;
    assert.equal(finding.message, "version must be text, but is a number");
    assert.deepEqual(finding.location, { file: "seed" });
  });
});
