import { z } from "zod";
import { isMapping } from "../../input/document";
import { jsonAs } from "../../input/json-as";

/**
 * What is kept of a value: all of it, what a function makes of it, or the named fields. `*` stands for the fields that
 * are not named. A list's shape is that of its items.
 */
export type Shape = true | ((value: unknown) => unknown) | Fields;

export interface Fields {
  readonly [field: string]: Shape;
}

export function cut(value: unknown, shape: Shape): unknown {
  if (shape === true) return value;
  if (typeof shape === "function") return shape(value);
  if (Array.isArray(value)) return value.map((item) => cut(item, shape));
  if (!isMapping(value)) return value === null ? null : undefined;
  const fields = Object.entries(value).flatMap(([key, child]) => {
    const childShape = Object.hasOwn(shape, key) ? shape[key] : shape["*"];
    const kept = childShape && cut(child, childShape);
    return kept === undefined ? [] : [[key, kept]];
  });
  return Object.fromEntries(fields);
}

/** The shape of a text that holds JSON. Any other text is dropped. */
export function inJson(shape: Shape): Shape {
  return (text) => {
    const value = jsonAs(z.unknown(), String(text));
    return value === undefined ? undefined : JSON.stringify(cut(value, shape));
  };
}

/** The fields that a schema reads, so that a snapshot gains a field when the planner does. A loose object is whole. */
export function fieldsOf(schema: z.ZodType): Fields {
  const shape = shapeOf(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }));
  return typeof shape === "object" ? shape : {};
}

function shapeOf(schema: unknown): Shape {
  if (!isMapping(schema)) return true;
  const { anyOf, items, properties, additionalProperties } = schema;
  if (Array.isArray(anyOf)) {
    const [only, ...others] = anyOf.filter(({ type }) => type !== "null");
    return others.length > 0 ? true : shapeOf(only);
  }
  if (!isMapping(properties)) return shapeOf(items);
  const named = Object.entries(properties).map(([key, child]) => [key, shapeOf(child)]);
  return {
    ...Object.fromEntries(named),
    ...(additionalProperties !== undefined && additionalProperties !== false && { "*": true }),
  };
}
