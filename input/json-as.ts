import type { z } from "zod";

/** For JSON that a program wrote: undefined if it is not JSON or does not fit. Nothing of it is quoted or thrown. */
export function jsonAs<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
