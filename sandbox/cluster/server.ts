import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { eventually } from "../eventually";
import { lastLines, type RunningProcess } from "../processes";

/** Below the range from which outgoing connections take their ports. */
const [lowestPort, portCount] = [20_000, 12_000];
let turn = randomInt(portCount);

/** A free loopback port. They are given out in turn, since a caller may keep one for a server that starts much later. */
export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = lowestPort + (turn++ % portCount);
    const isFree = await new Promise<boolean>((resolve) => {
      const server = createServer().once("error", () => resolve(false));
      server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
    });
    if (isFree) return port;
  }
  throw new Error("found no free port on 127.0.0.1");
}

/** Waits until a server answers. If it ends or stays silent, it is killed and the error holds its last words. */
export async function awaitServer(name: string, server: RunningProcess, probe: () => Promise<boolean>): Promise<void> {
  try {
    await eventually(name, async () => server.hasEnded() || (await probe().catch(() => false)), 120_000);
    if (server.hasEnded()) throw new Error(`${name} ended while starting`);
  } catch (error) {
    const { output } = await server.kill();
    throw new Error(`${error instanceof Error ? error.message : error}:\n${lastLines(output, 15)}`);
  }
}

/** Another run may take a port between our finding it free and the server's binding it. */
export async function retryIfPortTaken<T>(start: () => Promise<T>): Promise<T> {
  try {
    return await start();
  } catch (error) {
    if (String(error).includes("address already in use")) return start();
    throw error;
  }
}
