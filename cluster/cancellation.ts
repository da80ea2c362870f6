import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";

/** Not a `ClusterError`, which callers retry, wait out or turn into findings. */
export class Cancelled extends Error {
  override readonly name = "Cancelled";
}

// Ambient, so that no client that a step opens for itself can miss the signal.
const signals = new AsyncLocalStorage<AbortSignal>();

/** Once `signal` fires, no write leaves from within `work` and its waits end, each with `Cancelled`. Reads go on. */
export function cancellable<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  // Every write and every pause under way listens.
  setMaxListeners(Infinity, signal);
  return signals.run(signal, work);
}

/** Undefined outside `cancellable`. */
export function cancelSignal(): AbortSignal | undefined {
  return signals.getStore();
}
