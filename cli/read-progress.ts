import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { ClientRequest } from "node:http";
import { counted } from "../features/shared/plan/counted";
import { someOf } from "../features/shared/plan/some-of";

export interface ProgressStream {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

export interface ReadProgress {
  /** Takes the line off a terminal, so that other output can follow. */
  clear(): void;
  stop(): void;
}

const CHANNEL = "http.client.request.start";
const TICK_MS = 1000;

/**
 * Says what is being read once requests have been open for a while: on a terminal in one line that is redrawn, after two
 * seconds, and elsewhere in a new line every fifteen.
 */
export function showReadProgress(stream: ProgressStream, tickMs = TICK_MS): ReadProgress {
  const open = new Set<ClientRequest>();
  let [ticks, done, isShown] = [0, 0, false];

  const onRequest = (message: unknown): void => {
    const { request } = message as { request: ClientRequest };
    if (request.method === "CONNECT") return;
    open.add(request);
    request.once("close", () => {
      open.delete(request);
      done++;
    });
  };
  const clear = (): void => {
    if (isShown) stream.write("\r\u001b[K");
    isShown = false;
  };
  const tick = (): void => {
    clear();
    ticks = open.size > 0 ? ticks + 1 : 0;
    if (ticks === 0 || (stream.isTTY ? ticks < 2 : ticks % 15 > 0)) return;
    const names = new Set([...open].map(({ path }) => path.replace(/\?.*/, "").replace(/.*\//, "")));
    const line = `reading ${someOf([...names], 4)}: ${counted(done, "request")} done, ${ticks} s`;
    stream.write(stream.isTTY ? line.slice(0, (stream.columns || 80) - 1) : `${line}\n`);
    isShown = stream.isTTY === true;
  };

  subscribe(CHANNEL, onRequest);
  const timer = setInterval(tick, tickMs).unref();
  return {
    clear,
    stop(): void {
      clearInterval(timer);
      unsubscribe(CHANNEL, onRequest);
      clear();
    },
  };
}
