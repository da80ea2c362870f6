import assert from "node:assert/strict";
import path from "node:path";
import fc from "fast-check";
import { dump } from "js-yaml";
import { parseSnapshotDocuments, readSnapshotDocuments } from "../../cluster/snapshot-source";
import { jsonList } from "../../input/list-layouts";
import { ListSplitter } from "../../input/list-splitter";
import { readLargeList } from "../../input/read-large-list";
import { scratchFolder, writeFiles } from "../support/scratch";

const profile = (revision, size = 30_000) => ({
  metadata: { resourceVersion: revision },
  spec: { types: [{ name: 'é"}]\\' }], caBundle: `${"x".repeat(size)}\n\n` },
});
const cluster = (index, cloudProfile) => ({
  apiVersion: "extensions.gardener.cloud/v1alpha1",
  kind: "Cluster",
  metadata: { name: `shoot-${index}`, annotations: { note: '"cloudProfile": {\n    cloudProfile:\n日本\n' } },
  spec: { cloudProfile, shoot: { version: "1.30" } },
});

describe("a page of a list, parsed as it arrives", () => {
  function parse(text, step = 7919) {
    const [bytes, splitter] = [Buffer.from(text), new ListSplitter(jsonList)];
    for (let at = 0; at < bytes.length; at += step) splitter.push(bytes.subarray(at, at + step));
    return splitter.end();
  }

  it("is what JSON.parse gives, whatever it holds", () => {
    const keys = fc.constantFrom("items", "spec", "cloudProfile", "1", '"');
    const values = [fc.constantFrom(null, 1, "]}", "\\", "\ufeff"), fc.constant(profile("1", 1000))];
    const object = fc.object({ key: keys, values, maxDepth: 3, maxKeys: 3 });
    const page = fc.tuple(object, fc.array(object), object).map(([before, items, after]) => ({ before, items, after }));
    const check = (value, indent) => {
      const text = JSON.stringify(value, undefined, indent);
      assert.deepEqual(parse(text), JSON.parse(text));
    };
    fc.assert(fc.property(page, fc.nat(2), check), { seed: 1, numRuns: 200 });
  });

  it("parses equal profiles once and holds few bytes, wherever a window ends", () => {
    const items = Array.from({ length: 12 }, (_, index) => cluster(index, profile(String(index % 2), 300_000)));
    const text = JSON.stringify({ items, metadata: { continue: "next" } });
    for (const step of [65_536, 300_007]) {
      const page = parse(text, step);
      assert.deepEqual(page, JSON.parse(text));
      assert.equal(new Set(page.items.map(({ spec }) => spec.cloudProfile)).size, 2);
    }
    const splitter = new ListSplitter(jsonList);
    splitter.push(Buffer.from(text));
    assert.equal(splitter.waiting, '],"metadata":{"continue":"next"}}'.length);
  });

  it("is refused wherever it is cut short, and with a comma too few or too many", () => {
    const text = JSON.stringify({ items: [cluster(1, {}), cluster(2, {})] });
    for (let end = 0; end < text.length; end++) assert.equal(parse(text.slice(0, end)), undefined);
    for (const items of ["{} {}", "{},", ",{}", "{},,{}"]) assert.equal(parse(`{"items":[${items}]}`), undefined);
  });
});

describe("a large file of live state", () => {
  const folder = scratchFolder();
  const file = path.join(folder, "seed");
  const items = Array.from({ length: 105 }, (_, index) => cluster(index, profile(String(index % 2))));
  const list = { apiVersion: "v1", items, kind: "List" };
  const yamlOf = (value) => dump(value, { noRefs: true, noArrayIndent: true, lineWidth: -1 });
  const [json, yaml] = [JSON.stringify(list, undefined, 4), yamlOf(list)];
  const paths = [[], ["metadata", "name"], ["spec", "shoot", "version"], ["spec", "cloudProfile", "spec", "types", 0]];

  /** The values, and the places within a few of them. */
  const seen = ({ value: documents, findings }) => ({
    findings,
    values: documents?.map(({ value }) => value),
    places: [0, 104, 50].map((at) => paths.map((to) => [documents?.[at].locate(to), documents?.[at].written(to)])),
  });
  function sameAsWhole(content) {
    writeFiles(folder, { seed: content });
    const read = readSnapshotDocuments(file, "seed");
    assert.deepEqual(seen(read), seen(parseSnapshotDocuments(Buffer.from(content), "seed")));
    return read;
  }

  for (const [name, text] of Object.entries({
    JSON: json,
    "JSON in one line": JSON.stringify({
      ...list,
      items: items.map((it) => ({ ...it, metadata: { name: "a" } })),
    }).replaceAll("é", "e"),
    "JSON with a byte order mark and CRLF": `\ufeff${json.replaceAll("\n", "\r\n")}`,
    YAML: yaml,
    "YAML that ends with its items": yamlOf({ kind: "List", items }),
    "YAML with a byte order mark and CRLF": `\ufeff${yaml.replaceAll("\n", "\r\n")}`,
  })) {
    it(`is read item by item from ${name}, with the same values and lines`, () => {
      const { value } = sameAsWhole(text);
      assert.deepEqual(
        value.map((document) => document.value.spec.shoot),
        items.map(({ spec }) => spec.shoot),
      );
      assert.equal(new Set(value.map((document) => document.value.spec.cloudProfile)).size, 2);
    });
  }

  it("is read whole in UTF-16, or as several Lists", () => {
    const empty = '{"kind":"List","items":[]}';
    for (const content of [Buffer.from(`\ufeff${json}`, "utf16le"), json + empty, `${yaml}---\n${empty}`]) {
      assert.equal(sameAsWhole(content).value.length, items.length);
      assert.equal(readLargeList(file, "seed"), undefined);
    }
  });

  it("is refused for the same faults as a small one", () => {
    const faulty = [
      [json.slice(0, -100), "input-syntax"],
      [json.replace('"name": "shoot-90"', '"name": "a", "name": "b"'), "duplicate-key"],
      [json.replace('"resourceVersion": "1"', '"a": 1, "a": 2'), "duplicate-key"],
      [yaml.replace("name: shoot-90", "name: a\n    name: b"), "duplicate-key"],
      [Buffer.from(json, "latin1"), "input-encoding"],
      [`${yaml}metadata: {continue: next}\n`, "partial-list"],
    ];
    for (const [content, code] of faulty) assert.equal(sameAsWhole(content).findings[0].code, code);
  });
});
