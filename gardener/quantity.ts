// Matches the text of apimachinery's resource.Quantity, v0.29 to v0.36. Pool keys hash that text, so `1Gi` and
// `1073741824` must stay different and `1024Mi` must become `1Gi`.

export type QuantityFormat = "binary" | "decimal" | "exponent";

export interface Quantity {
  /** The exact value in units of 1e-9, the finest that Kubernetes keeps. */
  readonly nanos: bigint;
  readonly format: QuantityFormat;
  /** The input, where Kubernetes takes it for canonical and so prints it as it came. */
  readonly spelling?: string | undefined;
}

const NANO = 10n ** 9n;
const LARGEST_BINARY = (2n ** 63n - 1n) * NANO;
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/** From 1e-9 upwards, in steps of 1e3. */
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/** No resource comes near this; the limit keeps `1e999999999` from filling the memory. */
const LARGEST_EXPONENT = 1000;
const SYNTAX = /^([+-]?)0*(\d*)(?:\.(\d*))?([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;

/** Undefined for text that Kubernetes refuses. */
export function parseQuantity(input: string): Quantity | undefined {
  const text = input.trim();
  const match = text === "" || text.length > LARGEST_EXPONENT ? null : SYNTAX.exec(text);
  if (!match) return undefined;
  const [, sign, integer, fraction = "", suffix = ""] = match;
  const digits = (integer || "0") + fraction;
  const signed = (nanos: bigint): bigint => (sign === "-" ? -nanos : nanos);

  const power = BINARY_SUFFIXES.indexOf(suffix);
  if (power > 0) {
    const exact = toNanos(BigInt(digits) * 1024n ** BigInt(power), -fraction.length);
    const kept = fraction === "" && digits.length <= 14 - 3 * power && BigInt(digits) % 8n !== 0n;
    return {
      nanos: signed(exact > LARGEST_BINARY ? LARGEST_BINARY : exact),
      format: exact > 0n && exact < NANO ? "decimal" : "binary",
      spelling: kept ? text : undefined,
    };
  }

  const step = DECIMAL_SUFFIXES.indexOf(suffix);
  const exponent = step >= 0 ? 3 * step - 9 : Number(suffix.slice(1));
  if (Math.abs(exponent) > LARGEST_EXPONENT) return undefined;
  const scale = exponent - fraction.length;
  const kept = digits.length <= 18 && !/^0|000$/.test(digits) && scale % 3 === 0 && scale >= -9;
  return {
    nanos: signed(toNanos(BigInt(digits), scale)),
    format: step >= 0 ? "decimal" : "exponent",
    spelling: kept ? text : undefined,
  };
}

/** For text that a schema has already checked. */
export function quantity(text: string): Quantity {
  const parsed = parseQuantity(text);
  if (!parsed) throw new Error(`${JSON.stringify(text)} is not a quantity`);
  return parsed;
}

export function formatQuantity({ nanos, format, spelling }: Quantity): string {
  if (spelling !== undefined) return spelling;
  if (nanos === 0n) return "0";
  if (format === "binary" && nanos % NANO === 0n && (nanos >= 1024n * NANO || nanos <= -1024n * NANO)) {
    const [value, power] = divideWhileExact(nanos / NANO, 1024n);
    return `${value}${BINARY_SUFFIXES[power] ?? ""}`;
  }
  const [value, step] = divideWhileExact(nanos, 1000n);
  if (format !== "exponent") return `${value}${DECIMAL_SUFFIXES[step] ?? ""}`;
  return step === 3 ? `${value}` : `${value}e${3 * step - 9}`;
}

/** The text after a round trip through storage. A binary amount that prints without a suffix is read back as decimal. */
export function storedQuantity(written: Quantity): string {
  const text = formatQuantity(written);
  return /^-?\d+000$/.test(text) ? formatQuantity(quantity(text)) : text;
}

/** The sum is printed like its left side, unless that is zero. */
export function addQuantities(left: Quantity, right: Quantity): Quantity {
  return { nanos: left.nanos + right.nanos, format: left.nanos === 0n ? right.format : left.format };
}

export function wholeQuantity(value: bigint, format: QuantityFormat): Quantity {
  return { nanos: value * NANO, format };
}

export function milliQuantity(value: bigint, format: QuantityFormat): Quantity {
  return { nanos: value * 10n ** 6n, format };
}

/** In whole units (bytes, cores), rounded away from zero. */
export function wholeValue({ nanos }: Quantity): bigint {
  return divideRoundingOut(nanos, NANO);
}

/** In thousandths, rounded away from zero. */
export function milliValue({ nanos }: Quantity): bigint {
  return divideRoundingOut(nanos, 10n ** 6n);
}

function toNanos(digits: bigint, scale: number): bigint {
  const shift = BigInt(scale + 9);
  return shift >= 0n ? digits * 10n ** shift : divideRoundingOut(digits, 10n ** -shift);
}

function divideRoundingOut(value: bigint, divisor: bigint): bigint {
  return (value + (value < 0n ? 1n - divisor : divisor - 1n)) / divisor;
}

function divideWhileExact(value: bigint, divisor: bigint): [rest: bigint, times: number] {
  let rest = value;
  let times = 0;
  for (; rest % divisor === 0n; times++) rest /= divisor;
  return [rest, times];
}
