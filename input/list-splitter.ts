import { randomUUID } from "node:crypto";
import { isMapping, valueAt } from "./document";
import type { Span } from "./source-text";

/** One item of a List, and the CloudProfile within it. */
export interface Cut extends Span {
  readonly profile?: Span | undefined;
}

/** How a List is written. Its `text` has one character for each byte. */
export interface ListLayout {
  /** Matches up to where the first item may start. */
  readonly opening: RegExp;
  /** What would make an empty List of the text up to there. */
  readonly closing: string;
  /** The next item, unless it is incomplete or there is none. `endOfKnown` spares the search of a profile's end. */
  cut(text: string, from: number, at: Position): Cut | undefined;
  /** Undefined for bytes that are not valid. */
  parse(bytes: Buffer, part: "item" | "profile" | "envelope"): unknown;
}

export interface Position {
  readonly first: boolean;
  /** No more text will come. */
  readonly final: boolean;
  readonly endOfKnown: (start: number) => number | undefined;
}

/** An item is cut once this much is there, since the one at the end of a window is scanned twice. */
const windowBytes = 1 << 19;
/** A seed's Clusters embed a few revisions of a few profiles. A Shoot's reference to one is far below this size. */
const [mostProfiles, leastProfileBytes] = [32, 1000];

/**
 * Parses a List item by item as its bytes arrive, and keeps none of its text. gardenlet copies the whole CloudProfile
 * into every Cluster, so equal copies are parsed once, and their items share that one value.
 */
export class ListSplitter {
  /** Of each item, in bytes from the start. */
  readonly spans: Span[] = [];
  /** The fields that precede the items, once those have begun. */
  preamble: unknown;
  readonly #items: unknown[] = [];
  readonly #marker = randomUUID();
  #profiles: { readonly bytes: Buffer; readonly value: unknown }[] = [];
  #head: Buffer | undefined;
  #chunks: Uint8Array[] = [];
  #offset = 0;
  #waiting = 0;
  #due = windowBytes;

  constructor(private readonly layout: ListLayout) {}

  /** The bytes that are in no item yet. */
  get waiting(): number {
    return this.#waiting;
  }

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#waiting += chunk.length;
    if (this.#waiting >= this.#due) this.#split(false);
  }

  /** The whole value, or undefined if the text is not valid. */
  end(): unknown {
    this.#split(true);
    const envelope = this.layout.parse(Buffer.concat([this.#head ?? Buffer.alloc(0), ...this.#chunks]), "envelope");
    if (this.#items.length === 0) return envelope;
    const rest = valueAt(envelope, ["items"]);
    const emptied = rest === null || (Array.isArray(rest) && rest.length === 0);
    return isMapping(envelope) && emptied ? { ...envelope, items: this.#items } : undefined;
  }

  #split(final: boolean): void {
    const bytes = Buffer.concat(this.#chunks);
    const text = bytes.toString("latin1");
    let from = this.#head ? 0 : this.#takeHead(bytes, text);
    const endOfKnown = (start: number): number | undefined => {
      const known = this.#profiles.find((each) => each.bytes.equals(bytes.subarray(start, start + each.bytes.length)));
      return known && start + known.bytes.length;
    };
    while (this.#head) {
      const cut = this.layout.cut(text, from, { first: this.#items.length === 0, final, endOfKnown });
      const item = cut && (this.#withSharedProfile(bytes, cut) ?? this.layout.parse(slice(bytes, cut), "item"));
      // What is not an item stays for the envelope, which then is not valid either.
      if (!cut || item === undefined) break;
      this.#items.push(item);
      this.spans.push({ start: this.#offset + cut.start, end: this.#offset + cut.end });
      from = cut.end;
    }
    this.#chunks = [bytes.subarray(from)];
    this.#offset += from;
    this.#waiting -= from;
    this.#due = Math.max(windowBytes, 2 * this.#waiting, 2 * (this.#profiles[0]?.bytes.length ?? 0));
  }

  /** Gives the length of what precedes the items, or 0 if they have not begun. */
  #takeHead(bytes: Buffer, text: string): number {
    const opening = this.layout.opening.exec(text);
    if (!opening) return 0;
    const head = Buffer.from(bytes.subarray(0, opening.index + opening[0].length));
    const preamble = this.layout.parse(Buffer.concat([head, Buffer.from(this.layout.closing)]), "envelope");
    // These are the items of some field.
    if (!isMapping(preamble)) return 0;
    [this.#head, this.preamble] = [head, preamble];
    return head.length;
  }

  #withSharedProfile(bytes: Buffer, { start, end, profile }: Cut): unknown {
    if (!profile || profile.end - profile.start < leastProfileBytes) return undefined;
    const marker = Buffer.from(` "${this.#marker}"`);
    const parts = [bytes.subarray(start, profile.start), marker, bytes.subarray(profile.end, end)];
    const item = this.layout.parse(Buffer.concat(parts), "item");
    const spec = valueAt(item, ["spec"]);
    if (!isMapping(spec) || spec.cloudProfile !== this.#marker) return undefined;
    const text = slice(bytes, profile);
    const known = this.#profiles.find((each) => each.bytes.equals(text));
    const shared = known ?? { bytes: Buffer.from(text), value: this.layout.parse(text, "profile") };
    this.#profiles = [shared, ...this.#profiles.filter((each) => each !== shared)].slice(0, mostProfiles);
    spec.cloudProfile = shared.value;
    return shared.value === undefined ? undefined : item;
  }
}

function slice(bytes: Buffer, { start, end }: Span): Buffer {
  return bytes.subarray(start, end);
}
