import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { stringify } from "yaml";
import { parseDocuments } from "../../input/parse-documents";
import { readDocuments } from "../../input/read-documents";
import { scratchFolder } from "../support/scratch";

function documents(input) {
  const { value, findings } = parseDocuments(input, "in.yaml");
  assert.deepEqual(findings, []);
  return value ?? [];
}
const values = (input) => documents(input).map(({ value }) => value);

function refusal(input) {
  const { value, findings } = parseDocuments(input, "in.yaml");
  assert.equal(value, undefined);
  assert.equal(findings.length, 1);
  return findings[0];
}

describe("the YAML dialect of Kubernetes", () => {
  const scalars = {
    yes: true,
    On: true,
    n: false,
    OFF: false,
    yEs: "yEs",
    "~": null,
    NULL: null,
    "0644": 420,
    "0o17": 15,
    "0x1F": 31,
    "-0b11": -3,
    "1_000": 1000,
    "08": 8,
    "1e3": 1000,
    ".5": 0.5,
    "1e999": "1e999",
    "1.2.3": "1.2.3",
    "12:30": "12:30",
    "220000+0000": "220000+0000",
    "2025-03-04": "2025-03-04",
    "2025-03-04T05:06:07Z": "2025-03-04T05:06:07Z",
    "100m": "100m",
    '"no"': "no",
    "!!str 1.30": "1.30",
    "=": "=",
  };
  for (const [text, value] of Object.entries(scalars)) {
    it(`reads ${text} as ${JSON.stringify(value)}`, () => assert.deepEqual(values(`a: ${text}`), [{ a: value }]));
  }

  it("follows anchors and merge keys, and later keys override merged ones", () => {
    const [value] = values("a: &x {p: 1, q: 2}\nb: *x\nc:\n  <<: *x\n  q: 3\n");
    assert.deepEqual(value, { a: { p: 1, q: 2 }, b: { p: 1, q: 2 }, c: { p: 1, q: 3 } });
  });

  it("lets the first of a list of merges win, after keys that they do not set", () => {
    assert.deepEqual(values("name: a\nempty:\n<<: [{p: 1}, {p: 2, q: 2}]"), [{ name: "a", empty: null, p: 1, q: 2 }]);
  });

  it("keeps __proto__ an ordinary key", () => {
    for (const text of ["__proto__: {kind: Shoot}", '{"__proto__": {"kind": "Shoot"}}']) {
      assert.deepEqual(Object.keys(values(text)[0]), ["__proto__"]);
    }
  });
});

describe("files, however they were saved", () => {
  const objects = [
    { apiVersion: "v1", kind: "Secret", note: "größe ✓\nsecond\n" },
    { apiVersion: "v1", kind: "Secret", note: 'a "b" \\ {[:' },
  ];
  const [first, second] = objects.map((object) => stringify(object));
  const yaml = `${first}---\n${second}`;
  const list = { apiVersion: "v1", items: objects, kind: "List", metadata: { resourceVersion: "" } };
  const forms = {
    "a byte order mark": Buffer.from(`\ufeff${yaml}`),
    "joined files with a mark each": `\ufeff${first}\ufeff---\n${second}`,
    "UTF-16 from PowerShell": Buffer.from(`\ufeff${yaml.replaceAll("\n", "\r\n")}`, "utf16le"),
    "big-endian UTF-16": Buffer.from(`\ufeff${yaml}`, "utf16le").swap16(),
    "CR line ends": yaml.replaceAll("\n", "\r"),
    "empty documents and comments": `# a\n---\n---\n${first}...\n--- # b\n# c\n---\n${second}---\n`,
    directives: `%YAML 1.1\n---\n${first}...\n%YAML 1.1\n---\n${second}`,
    "kubectl's YAML List": stringify(list, { indentSeq: false }),
    "an indented List": stringify(list),
    "a JSON List with tabs": JSON.stringify(list, undefined, "\t"),
    "a List in a List": JSON.stringify({ kind: "List", items: [list, { kind: "List", items: null }] }),
    "a typed List": JSON.stringify({
      kind: "SecretList",
      apiVersion: "v1",
      items: objects.map(({ note }) => ({ note })),
    }),
    "a bare array": JSON.stringify(objects),
    "concatenated JSON": objects.map((object) => JSON.stringify(object, undefined, 2)).join(""),
    "JSON between separators": objects.map((object) => JSON.stringify(object)).join("\n---\n"),
    "flow style": stringify(list, { collectionStyle: "flow" }),
  };
  for (const [name, input] of Object.entries(forms)) it(name, () => assert.deepEqual(values(input), objects));

  it("a replacement character that is really in the file", () => {
    assert.deepEqual(values(Buffer.from("a: \ufffd")), [{ a: "\ufffd" }]);
  });

  it("an alias from one List item to another", () => {
    assert.deepEqual(values("kind: List\nitems:\n- a: &x [1]\n- a: *x\n"), [{ a: [1] }, { a: [1] }]);
  });

  it("any List gives the same values as YAML and as JSON", () => {
    const text = fc.oneof(fc.string(), fc.constantFrom("---\n- a\nitems:\n- b\n", "a\n\n", "yes", "0644", "1.30", "*"));
    const item = fc.dictionary(fc.constantFrom("a", "b", "items"), fc.oneof(text, fc.array(text), fc.integer()));
    const property = fc.property(fc.array(item, { maxLength: 4 }), (generated) => {
      const items = JSON.parse(JSON.stringify(generated));
      const options = { version: "1.1", indentSeq: false, aliasDuplicateObjects: false } as const;
      assert.deepEqual(values(stringify({ items, kind: "List" }, options)), items);
      assert.deepEqual(values(JSON.stringify({ items, kind: "List" })), items);
    });
    fc.assert(property, { seed: 4, numRuns: 100 });
  });
});

describe("positions", () => {
  const cases = {
    "a later document": ["a: 1\n---\n# note\nspec:\n  list:\n  - x\n  - v: 1.30\n", 7, 5],
    "a List item": ["items:\n- a: 1\n# note\n- spec:\n    list: [x, {v: 1.30}]\nkind: List\n", 5, 16],
    "a JSON item": ['{"kind": "List", "items": [{},\n {"spec": {"list": [0,\n  {"v": 1.30}]}}]}', 3, 4],
    "a merged anchor": ["x: &x\n  v: 1.30\nspec:\n  list:\n  - 0\n  - <<: *x\n", 2, 3],
    CRLF: ["spec:\r\n  list:\r\n  - 0\r\n  - v: 1.30\r\n", 4, 5],
  };
  for (const [name, [input, line, column]] of Object.entries(cases)) {
    it(`finds a field and its spelling in ${name}`, () => {
      const document = documents(input).at(-1);
      assert.deepEqual(document.locate(["spec", "list", 1, "v"]), { file: "in.yaml", line, column });
      assert.equal(document.written(["spec", "list", 1, "v"]), "1.30");
    });
  }

  it("gives the nearest parent of an absent field", () => {
    assert.equal(documents("a: 1\nspec:\n  b: 2\n")[0].locate(["spec", "c", "d"]).line, 2);
  });
});

describe("refusals", () => {
  const bomb = [..."bcdefghij"].map((name, index) => `${name}: &${name} [${Array(9).fill(`*${"abcdefghi"[index]}`)}]`);
  const cases = {
    "a key twice": ["a: 1\n---\nb: 1\nc: 2\nb: 3\n", "duplicate-key", 5],
    "a key twice in JSON": ['{"kind": "List", "items": [{},\n{"a": 1,\n"a": 2}]}', "duplicate-key", 3],
    "a key twice in the second of two JSON values": ['{"a": 1}\n{"a": 1,\n"a": 2}', "duplicate-key", 3],
    "a fault in a List item": ["items:\n- a: 1\n- a: 1\n   b: 2\nkind: List\n", "input-syntax", 4],
    tabs: ["a:\n\tb: 1\n", "input-syntax", 2],
    "cut-off JSON": ['{"kind": "List",\n"items": [{"a": 1}', "input-syntax", 3],
    "a merge conflict": ["a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main\n", "input-syntax", 2],
    "a template as a value": ["a: 1\nname: {{ .Values.name }}\n", "unrendered-template", 2],
    "a template block": ["a: 1\n{{- if .Values.x }}\nb: 1\n{{- end }}\n", "unrendered-template", 2],
    "a template on the first line": ["{{- range .Values.x }}\nb: 1\n{{- end }}\n", "unrendered-template", 1],
    "a key before the merge that sets it": ["a: &a {p: 1}\nb:\n  p: 2\n  <<: *a\n", "ambiguous-merge", 4],
    "two merges of one key": ["a: &a {p: 1}\nb:\n  <<: *a\n  <<: {p: 2}\n", "ambiguous-merge", 4],
    "Latin-1": [Buffer.from("a: 1\nb: größe\n", "latin1"), "input-encoding", 2],
    "UTF-16 without a mark": [Buffer.from("a: 1\n", "utf16le"), "input-encoding", undefined],
    gzip: [gzipSync("a: 1"), "input-encoding", undefined],
    "an alias bomb": [`a: &a [x]\n${bomb.join("\n")}`, "input-too-many-aliases", 1],
    "aliases that pass the limit only together": [
      `a: &a [x]\n${bomb.slice(0, 4).join("\n")}\n---\n`.repeat(20),
      "input-too-many-aliases",
      36,
    ],
    "aliases of a long text": [
      `a: &a ${"x".repeat(20_000)}\nb: [${Array(600).fill("*a")}]`,
      "input-too-many-aliases",
      1,
    ],
    "aliases of a long key": [
      `a: &a {? ${"x".repeat(20_000)}}\nb: [${Array(600).fill("*a")}]`,
      "input-too-many-aliases",
      1,
    ],
    "too many values in JSON": [`[${",".repeat(15_000_001)}]`, "input-too-large", 1],
    "too many lines": ["\n".repeat(15_000_001), "input-too-large", undefined],
    "too many documents": ["---\n".repeat(500_002), "input-too-large", undefined],
    "too many items": [`[${"1,".repeat(500_000)}1]`, "input-too-large", 1],
    "too large an object": [`{}\n{"a": [${"1,".repeat(300_000)}1]}`, "input-too-large", 2],
    "too long a text": [`{"a": "${"x".repeat(10_000_000)}"}`, "input-too-large", 1],
    "an alias that holds itself": ["a: &a [*a]", "input-too-deep", 1],
    "deep YAML": [`a: ${"[".repeat(50_000)}`, "input-too-deep", 1],
    "deep JSON": ["[".repeat(50_000) + "]".repeat(50_000), "input-too-deep", 1],
    "one page of a list": ['{"kind": "SecretList", "metadata": {"continue": "x"}, "items": []}', "partial-list", 1],
  };
  for (const [name, [input, code, line]] of Object.entries(cases)) {
    it(name, () => {
      const finding = refusal(input);
      assert.deepEqual([finding.code, finding.location.line], [code, line]);
    });
  }

  it("name what pasting left behind", () => {
    assert.match(refusal("```yaml\na: 1\n```\n").message, /code fence/);
    assert.match(refusal("a: 1\nb:\u00a02\nc: 3\n").message, /no-break space/);
    assert.match(refusal('// note\n{\n"a": 1\n}').message, /comment/);
  });

  it("never quote a value", () => {
    const inputs = [
      "*hunter2",
      "!hunter2",
      "!hunter2!x y",
      "!<hunter2> x",
      '"hunter2',
      "!!int hunter2",
      "!hunter2%zz x",
    ];
    for (const input of [...inputs.map((text) => `password: ${text}`), '{"a": "hunter2" "b"}', '{"a": [hunter2}']) {
      assert.doesNotMatch(JSON.stringify(refusal(input)), /hunter2/, input);
    }
  });

  it("name a file that is absent, a folder, or too large to read", () => {
    const folder = scratchFolder({ "large.json": "" });
    truncateSync(path.join(folder, "large.json"), 500_000_001);
    const messages = ["absent", ".", "large.json"].map((name) => readDocuments(path.join(folder, name)).findings[0]);
    assert.deepEqual(
      messages.map(({ message }) => message),
      ["it does not exist", "it is a folder", "it is larger than 500 MB"],
    );
  });
});
