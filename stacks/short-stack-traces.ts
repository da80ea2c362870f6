/**
 * Pulumi's SDK formats a stack trace for each property of each resource, which is a quarter of a large preview's time.
 * A fault in `declare` keeps the frame that threw.
 */
export function withShortStackTraces<T>(declare: () => T): T {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 1;
  try {
    return declare();
  } finally {
    Error.stackTraceLimit = limit;
  }
}
