import { execFileSync } from "node:child_process";

/** The command lines of live processes that hold `text`, such as a scratch folder's path. Zombies have none. */
export function processesWith(text: string) {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).split("\n");
  return lines.filter((line) => line.includes(text));
}
