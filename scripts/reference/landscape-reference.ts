import type { z } from "zod";
import { page, table } from "./markdown";

type Schema = z.core.JSONSchema.JSONSchema;

/** Every field of the landscape file, from its JSON Schema. */
export function landscapeReference(schema: Schema): string {
  const sections = fieldsOf(schema, "").map((field) => ({ name: field.path, rows: rowsOf(field) }));
  const heading = ["Field", "Type", "Default", "Meaning"];
  return page(
    "The landscape file, field by field",
    "`[]` is an item of a list, and `*` any name. [The landscape file](../landscape.md) explains the whole.",
    [
      table(
        heading,
        sections.filter(({ rows }) => rows.length === 1).flatMap(({ rows }) => rows),
      ),
      ...sections
        .filter(({ rows }) => rows.length > 1)
        .flatMap(({ name, rows }) => [`## ${name}`, table(heading, rows)]),
    ],
  );
}

interface Field {
  readonly path: string;
  readonly schema: Schema;
  /** When it must be given, or empty. */
  readonly required: string;
}

function rowsOf({ path, schema, required }: Field): string[][] {
  const byDefault = JSON.stringify(schema.default);
  const fallback = byDefault && !["{}", "[]"].includes(byDefault) ? `\`${byDefault}\`` : "";
  const row = [`\`${path}\``, typeOf(schema), required || fallback, schema.description ?? ""];
  return [row, ...fieldsOf(schema, path).flatMap(rowsOf)];
}

/** `others` are the other forms that the block may take. */
function fieldsOf(schema: Schema, path: string, others: readonly Schema[] = []): Field[] {
  const rivals = others.flatMap((other) => other.required ?? []).map((key) => `\`${key}\``);
  const required = rivals.length > 0 ? `required without ${rivals.join(" and ")}` : "required";
  const named = Object.entries(schema.properties ?? {}).flatMap(([key, child]) =>
    asSchemas(child).map((each) => ({
      path: path ? `${path}.${key}` : key,
      schema: each,
      required: schema.required?.includes(key) ? required : "",
    })),
  );
  return [
    ...named,
    ...asSchemas(schema.items).flatMap((item) => fieldsOf(item, `${path}[]`)),
    ...asSchemas(schema.additionalProperties).flatMap((value) => fieldsOf(value, `${path}.*`)),
    ...alternativesOf(schema).flatMap((form, index, forms) => fieldsOf(form, path, forms.toSpliced(index, 1))),
  ];
}

function typeOf(schema: Schema): string {
  const literals = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (literals) return literals.map((value) => `\`${value}\``).join(", ");
  if (alternativesOf(schema).length > 0) return [...new Set(alternativesOf(schema).map(typeOf))].join(" or ");
  if (schema.type === "array") return `list of ${asSchemas(schema.items).map(typeOf).join(", ") || "any"}`;
  if (schema.type === "object") return schema.properties ? "block" : "map";
  return schema.type === "string" ? "text" : String(schema.type ?? "any");
}

function alternativesOf(schema: Schema): Schema[] {
  return [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])];
}

function asSchemas(value: Schema["items"]): Schema[] {
  return [value ?? []].flat().filter((each) => typeof each === "object");
}
