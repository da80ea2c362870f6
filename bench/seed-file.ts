import { appendFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dump } from "js-yaml";
import { liveObjects } from "./fleet";

/** A List as kubectl prints it. */
const layouts = {
  json: {
    head: '{\n    "apiVersion": "v1",\n    "items": [\n',
    item: (object: object) => JSON.stringify(object, undefined, 4).replace(/^/gm, " ".repeat(8)),
    separator: ",\n",
    tail: '\n    ],\n    "kind": "List"\n}\n',
  },
  yaml: {
    head: "apiVersion: v1\nitems:\n",
    item: (object: object) => dump([object], { noRefs: true, noArrayIndent: true, lineWidth: -1 }),
    separator: "",
    tail: "kind: List\n",
  },
};
export type Format = keyof typeof layouts;

export function writeSeed(
  folder: string,
  format: Format,
  shoots: number,
  objectsOf: (index: number) => object[] = liveObjects,
): string {
  const file = path.join(folder, `seed-${shoots}.${format}`);
  const { head, item, separator, tail } = layouts[format];
  writeFileSync(file, head);
  for (let index = 0; index < shoots; index++) {
    appendFileSync(file, (index > 0 ? separator : "") + objectsOf(index).map(item).join(separator));
  }
  appendFileSync(file, tail);
  return file;
}
