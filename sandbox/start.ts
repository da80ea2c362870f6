import { readdirSync } from "node:fs";
import path from "node:path";
import { runCommand } from "./command";

const examples = path.join(__dirname, "examples");

runCommand(async () => {
  const [name = "dev", ...rest] = process.argv.slice(2);
  const names = readdirSync(examples).flatMap((file) => (file.endsWith(".ts") ? [path.basename(file, ".ts")] : []));
  const usage = `Usage: npm start [-- NAME], where NAME is one of: ${names.join(", ")}. The default is dev.`;
  if (name === "--help" || name === "-h") return console.log(usage);
  if (!names.includes(name) || rest.length > 0) {
    throw new Error(`There is no example "${[name, ...rest].join(" ")}".\n${usage}`);
  }
  const example: { play(): Promise<void> } = require(path.join(examples, `${name}.ts`));
  await example.play();
  console.log(`\nFinished in ${process.uptime().toFixed(0)} s.`);
});
