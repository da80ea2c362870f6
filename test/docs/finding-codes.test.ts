import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { catalogue } from "../../findings/codes/catalogue";
import { checkout } from "../../sandbox/folders";

describe("the catalogue of finding codes", () => {
  const codes = Object.values(catalogue).flatMap(Object.keys);
  const sources = globSync(
    "{stacks,components,provider,cli,planner,features,cluster,config,objects,input,findings}/**/*.ts",
    {
      cwd: checkout,
      absolute: true,
      ignore: ["findings/codes"],
    },
  )
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");

  it("lists no code that the product does not use", () => {
    assert.deepEqual(
      codes.filter((code) => !sources.includes(`"${code}"`)),
      [],
    );
  });

  it("lists each code once", () => {
    assert.deepEqual(
      codes.filter((code, index) => codes.indexOf(code) < index),
      [],
    );
  });

  it("is imported by the product for its type alone", () => {
    assert.deepEqual(sources.match(/^import (?!type ).*finding-codes.*$/gm), null);
  });
});
