import { promisify } from "node:util";
import { ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb";
import { credentialSteps } from "../features/credentials/write/steps";
import { fleetStep } from "../features/fleet/write/fleet-step";
import { gardenSteps } from "../features/garden/write/steps";
import { guardedGardenStep } from "../features/migration/write/before-garden-write";
import { migrationSteps } from "../features/migration/write/steps";
import { networkSteps } from "../features/networks/write/steps";
import { nodeSteps } from "../features/nodes/write/steps";
import { version } from "../package.json";
import { engineLog } from "./engine-log";
import { pluginContext } from "./plugin-context";
import { providerService } from "./provider-service";
import { grpc } from "./sdk-modules";
import { StepProvider } from "./step-provider";
import { copyWatcher } from "./watch-copies";

const parentCheckMs = 20;
const maxMessageBytes = 400 * 1024 * 1024;

/** Runs the plugin. The last argument is the engine's address. */
export async function servePlugin(args: string[]): Promise<void> {
  dieWithEngine();
  const steps = [
    ...nodeSteps,
    fleetStep,
    ...credentialSteps,
    ...networkSteps,
    ...gardenSteps,
    guardedGardenStep,
    ...migrationSteps,
  ];
  const context = pluginContext(engineLog(args.at(-1) ?? ""));
  const server = new grpc.Server({ "grpc.max_receive_message_length": maxMessageBytes });
  const watchCopies = copyWatcher(() => context(""));
  server.addService(ResourceProviderService, providerService(new StepProvider(steps, context), version, watchCopies));
  const port = await promisify(server.bindAsync).call(server, "127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  process.stdout.write(`${port}\n`);
}

/** The plugin has a process group of its own, and would go on writing after the engine was killed. */
function dieWithEngine(): void {
  const engine = process.ppid;
  setInterval(() => {
    if (process.ppid !== engine) process.exit(1);
  }, parentCheckMs).unref();
}
