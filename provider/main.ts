import { provider } from "@pulumi/pulumi";
import { version } from "../package.json";
import { credentialSteps } from "./credentials/steps";
import { engineLog } from "./engine-log";
import { gardenSteps } from "./garden/steps";
import { migrationSteps } from "./migration/steps";
import { networkSteps } from "./networks/steps";
import { nodeSteps } from "./nodes/steps";
import { pluginContext } from "./plugin-context";
import { StepProvider } from "./step-provider";

const parentCheckMs = 20;

/** Runs the plugin. The last argument is the engine's address. */
export async function servePlugin(args: string[]): Promise<void> {
  dieWithEngine();
  const steps = [...nodeSteps, ...credentialSteps, ...networkSteps, ...gardenSteps, ...migrationSteps];
  const context = pluginContext(engineLog(args.at(-1) ?? ""));
  await provider.main(new StepProvider(version, steps, context), args);
}

/** The plugin has a process group of its own, and would go on writing after the engine was killed. */
function dieWithEngine(): void {
  const engine = process.ppid;
  setInterval(() => {
    if (process.ppid !== engine) process.exit(1);
  }, parentCheckMs).unref();
}
