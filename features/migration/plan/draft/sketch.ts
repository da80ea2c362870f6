import { Document, isMap, isScalar } from "yaml";

/** A manifest that is written field by field. Paths are dotted, so no key in one may hold a dot. */
export class Sketch {
  /** What only the user knows, by path. */
  readonly blanks = new Map<string, string>();

  constructor(readonly value: Record<string, unknown>) {}

  set(path: string, value: unknown): void {
    const keys = path.split(".");
    const last = keys.pop() ?? "";
    let parent: object = this.value;
    for (const key of keys) {
      if (!Object.hasOwn(parent, key)) Reflect.set(parent, key, {});
      parent = Reflect.get(parent, key);
    }
    Reflect.set(parent, last, value);
  }

  /** Without a value the key stays empty, which every check reads as absent. So no stand-in can reach a cluster. */
  setOrAsk(path: string, value: unknown, question: string): void {
    this.set(path, value ?? null);
    if (value === undefined) this.blanks.set(path, question);
  }

  /** Quoted as YAML 1.1 needs it, which is what kubectl reads. */
  toYaml(): string {
    const document = new Document(this.value, { version: "1.1", aliasDuplicateObjects: false });
    for (const [path, question] of this.blanks) {
      const keys = path.split(".");
      const parent = document.getIn(keys.slice(0, -1));
      const blank = isMap(parent) && parent.get(keys.at(-1), true);
      if (isScalar(blank)) blank.comment = ` TO FILL IN: ${question}`;
    }
    return document.toString({ nullStr: "", lineWidth: 0, directives: false });
  }
}
