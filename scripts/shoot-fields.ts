// Writes gardener/shoot-fields.ts from the OpenAPI definitions in Gardener's Go module. It needs Go and a module proxy.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { z } from "zod";

/** Between them, these releases have every field that a Shoot has had since 1.47. Add each new minor. */
const RELEASES = ["1.47.0", "1.60.0", "1.80.0", "1.100.2", "1.120.0", "1.150.0", "1.153.1", "1.155.2"];
const DEFINITIONS = ["pkg/apiserver/openapi/openapi_generated.go", "pkg/openapi/openapi_generated.go"];
const OUTPUT = path.join(__dirname, "..", "gardener", "shoot-fields.ts");

/** By a type's name: its fields, each with the name of its own type if it refers to one. */
type Types = ReadonlyMap<string, ReadonlyMap<string, string | undefined>>;

function definitionsOf(release: string): string {
  const args = ["mod", "download", "-json", `github.com/gardener/gardener@v${release}`];
  const answer = JSON.parse(execFileSync("go", args, { cwd: tmpdir(), encoding: "utf8" }));
  const { Dir } = z.object({ Dir: z.string() }).parse(answer);
  const file = DEFINITIONS.map((it) => path.join(Dir, it)).find(existsSync);
  if (!file) throw new Error(`Gardener ${release} has none of ${DEFINITIONS.join(", ")}`);
  return readFileSync(file, "utf8");
}

/** The file is generated and formatted, so its indentation gives its structure. */
function typesOf(source: string): Types {
  const bodies = new Map(source.split(/^func /m).map((body) => [body.slice(0, body.indexOf("(")), body]));
  const fieldsOf = (body = ""): Map<string, string | undefined> =>
    new Map(
      [...body.matchAll(/^\t{5}"([^"]+)": \{$(.*?)^\t{5}\},$/gms)].map(([, name = "", schema = ""]) => {
        const isMap = /^\t+AdditionalProperties:/m.test(schema);
        return [name, isMap ? undefined : /^\t+Ref: +ref\((.*)\),$/m.exec(schema)?.[1]];
      }),
    );
  const index = [...source.matchAll(/^\t\t(\S+): +(schema_\w+)\(ref\),$/gm)];
  return new Map(index.map(([, name = "", builder = ""]) => [name, fieldsOf(bodies.get(builder))]));
}

function collect(types: Types, type: string | undefined, block: string, into: Map<string, Set<string>>): void {
  for (const [name, child] of types.get(type ?? "") ?? []) {
    into.set(block, (into.get(block) ?? new Set()).add(name));
    // The API server ignores a manifest's status, and only the names at the top of its metadata are a user's.
    const isChecked = block === "" ? name !== "status" : block !== "metadata";
    if (isChecked) collect(types, child, block ? `${block}.${name}` : name, into);
  }
}

const blocks = new Map<string, Set<string>>();
for (const release of RELEASES) {
  const types = typesOf(definitionsOf(release));
  const shoot = [...types.keys()].find((name) => /v1beta1\.Shoot["{]/.test(name));
  if (!shoot) throw new Error(`the definitions of Gardener ${release} have no Shoot`);
  collect(types, shoot, "", blocks);
}
const rows = [...blocks].map(([block, names]) => `  "${block}": "${[...names].sort().join(" ")}",`).sort();
const text = `// Written by \`npm run shoot-fields\` from the OpenAPI definitions of Gardener ${RELEASES[0]} to ${RELEASES.at(-1)}.

/** The fields of each block of a Shoot, or of a list's entries. What has no row is a value, a map or an extension's. */
export const SHOOT_FIELDS: Readonly<Record<string, string>> = {
${rows.join("\n")}
};
`;
writeFileSync(OUTPUT, text);
execFileSync(process.execPath, [require.resolve("@biomejs/biome/bin/biome"), "format", "--write", OUTPUT]);
