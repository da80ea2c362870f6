import { z } from "zod";
import { parseQuantity, storedQuantity } from "../gardener/quantity";
import { parseVersion } from "../gardener/version";

type Optional<T extends z.ZodType> = z.ZodOptional<z.ZodType<z.output<T> | undefined>>;

/** Absent or null. The API server reads `key:` with nothing below it as absent. */
export function optional<T extends z.ZodType>(schema: T): Optional<T> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** YAML turns some unquoted words and figures into other types, which the API server then refuses. */
export const text = z.string({
  error: ({ input }) =>
    typeof input === "number" || typeof input === "boolean"
      ? `is the ${typeof input} ${input}, but must be text: put it in quotes`
      : undefined,
});

export const textMap = z.record(
  z.string(),
  text.nullable().transform((value) => value ?? ""),
);

/** Any text, but never a number: an unquoted `1.30` has already become 1.3. */
export const unparsedVersion = z.string({
  error: ({ input }) =>
    typeof input === "number"
      ? `is the number ${input}, but a version must be text: put it in quotes, since YAML reads 1.30 as 1.3`
      : undefined,
});

/** An empty version is one that admission will fill in. */
export const versionText = unparsedVersion
  .refine((value) => value === "" || parseVersion(value) !== undefined, {
    error: ({ input }) => `${JSON.stringify(input)} is not a version such as "1.33.4"`,
  })
  .transform((value) => value || undefined);

/** Text that holds an amount and is stored as written, such as an eviction threshold. */
export const amountText = z
  .union([z.string(), z.number()], { error: "must be an amount such as 100m or 1Gi" })
  .transform(String);

/** A quantity, in the text that the API server stores: `1024Mi` comes out as `1Gi`, and 0.1 as `100m`. */
export const quantityText = amountText.transform((value, context) => {
  const parsed = parseQuantity(value);
  if (parsed) return storedQuantity(parsed);
  context.issues.push({
    code: "custom",
    input: value,
    message: `${JSON.stringify(value)} is not a quantity such as 100m, 20k or 1Gi`,
  });
  return z.NEVER;
});

const NOT_A_TIME = "must be a time such as 2025-03-04T05:06:07Z";

/** RFC 3339. A YAML 1.1 reader hands an unquoted one over as a Date. */
export const timeText = z.union(
  [z.iso.datetime({ offset: true, error: NOT_A_TIME }), z.date().transform((date) => date.toISOString())],
  { error: NOT_A_TIME },
);

/** A `providerConfig`: only its extension knows the fields. */
export const rawExtension = z.record(z.string(), z.unknown());

export const objectName = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, "must be a name of lower-case letters, digits, dots and dashes");

export const secretKeySchema = z
  .string()
  .max(253)
  .regex(/^[-._a-zA-Z0-9]+$/, "must be the name of a key in a Secret: letters, digits, dots, dashes and underscores");
