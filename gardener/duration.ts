// Matches Go's time.ParseDuration and Duration.String, for durations that are not negative.

const SECOND = 10n ** 9n;
const NANOS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  "\u00b5s": 1000n,
  "\u03bcs": 1000n,
  ms: 10n ** 6n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};
const TERM = /(?=\.?\d)(\d*)(?:\.(\d*))?(ns|[u\u00b5\u03bcm]s|[smh])/gy;

/** In nanoseconds. Undefined for text that Go refuses, and for a negative duration. */
export function parseDuration(input: string): bigint | undefined {
  const text = input.replace(/^\+/, "");
  if (text === "0") return 0n;
  let nanos = 0n;
  let read = 0;
  for (const [term, whole = "", fraction = "", unit = ""] of text.matchAll(TERM)) {
    nanos += (BigInt(whole + fraction) * (NANOS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
    read += term.length;
  }
  return read > 0 && read === text.length && nanos < 2n ** 63n ? nanos : undefined;
}

export function formatDuration(nanos: bigint): string {
  if (nanos === 0n) return "0s";
  if (nanos < 1000n) return `${nanos}ns`;
  if (nanos < 10n ** 6n) return `${decimal(nanos, 3)}\u00b5s`;
  if (nanos < SECOND) return `${decimal(nanos, 6)}ms`;
  const minutes = nanos / (60n * SECOND);
  const hours = minutes >= 60n ? `${minutes / 60n}h` : "";
  return `${hours}${minutes > 0n ? `${minutes % 60n}m` : ""}${decimal(nanos % (60n * SECOND), 9)}s`;
}

function decimal(value: bigint, places: number): string {
  const digits = String(value).padStart(places + 1, "0");
  return `${digits.slice(0, -places)}.${digits.slice(-places)}`.replace(/\.?0*$/, "");
}
