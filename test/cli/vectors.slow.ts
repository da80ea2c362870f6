import assert from "node:assert/strict";
import fc from "fast-check";
import { dump } from "js-yaml";
import { readVectors } from "../vectors/read-vectors";
import { listOf, runCli } from "./run-cli";
import { assertAgrees, vectorFlags } from "./vector-case";

const vectors = readVectors("forecasts");

describe("Gardener's own results, through the CLI", () => {
  for (const tag of new Set(vectors.map(({ name }) => name.split("/")[0]))) {
    it(`agree in every case of ${tag}`, async () => {
      for (const vector of vectors.filter(({ name }) => name.startsWith(`${tag}/`))) {
        const manifests = vector.manifests.length > 0 ? ["-"] : [];
        const args = ["forecast", ...manifests, "--live", "live.json", ...vectorFlags(vector)];
        const stdin = JSON.stringify(vector.manifests);
        assertAgrees(vector, await runCli(args, { "live.json": vector.live }, { stdin }));
      }
    });
  }
});

/** The same objects in another order, with their fields in another order, spread over files of several forms. */
function scatter(folder, objects, random) {
  const shuffle = (items) =>
    items
      .map((item) => [random.next().value, item])
      .sort(([left], [right]) => left - right)
      .map(([, item]) => item);
  const reorder = (value) => {
    if (Array.isArray(value)) return value.map(reorder);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(shuffle(Object.entries(value)).map(([key, child]) => [key, reorder(child)]));
  };
  const forms = [
    (items) => JSON.stringify(listOf(items)),
    (items) => items.map((item) => JSON.stringify(item, undefined, 2)).join("\n"),
    (items) => dump(listOf(items), { noArrayIndent: true }),
    (items) =>
      Buffer.from(`\ufeff${items.map((item) => dump(item)).join("---\n")}`.replaceAll("\n", "\r\n"), "utf16le"),
  ];
  const [first, ...rest] = shuffle(objects).map(reorder);
  const parts = random.next().value % 2 === 0 ? [[first], rest] : [[first, ...rest]];
  return parts
    .filter((items) => items[0])
    .map((items, index) => [`${folder}/${index}.yaml`, forms[random.next().value % forms.length](items)]);
}

describe("field order and file layout", () => {
  it("never change a forecast, its ids included", async () => {
    const forecast = async (vector, live, manifests) => {
      const args = [...manifests.map(([name]) => name), ...live.flatMap(([name]) => ["--live", name])];
      const result = await runCli(
        ["forecast", ...args, ...vectorFlags(vector)],
        Object.fromEntries([...live, ...manifests]),
      );
      const { pools, shoots, findings } = result.json();
      return { status: result.status, pools, shoots, codes: findings.map(({ code }) => code) };
    };
    const property = fc.asyncProperty(
      fc.nat(vectors.length - 1),
      fc.infiniteStream(fc.nat()),
      async (index, random) => {
        const vector = vectors[index];
        const plain = vector.manifests.length > 0 ? [["shoots.json", vector.manifests]] : [];
        assert.deepEqual(
          await forecast(
            vector,
            scatter("live", vector.live.items, random),
            scatter("shoots", vector.manifests, random),
          ),
          await forecast(vector, [["live.json", vector.live]], plain),
        );
      },
    );
    await fc.assert(property, { seed: 4, numRuns: Number(process.env.PROPERTY_RUNS ?? 30), endOnFailure: true });
  });
});
