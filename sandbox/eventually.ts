import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `probe` gives something other than undefined, null or false. An error that it throws ends the wait. */
export async function eventually<T>(
  what: string,
  probe: () => T | undefined | null | false | Promise<T | undefined | null | false>,
  timeoutMs = 60_000,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    const value = await probe();
    if (value !== undefined && value !== null && value !== false) return value;
    if (Date.now() > deadline) throw new Error(`gave up after ${timeoutMs / 1000} s of waiting for ${what}`);
    await sleep(pauseMs);
  }
}
