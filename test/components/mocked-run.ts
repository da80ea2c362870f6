import { mock } from "node:test";
import { runtime } from "@pulumi/pulumi";

/** Runs `program` under Pulumi's mocks, and gives what it registered, with each resource's registered outputs. */
export async function mockedRun(program, { landscape = "unused.yaml", preview = true, state = {} } = {}) {
  const resources = [];
  const newResource = (resource) => ({ id: "id", state: { ...resource.inputs, inputsDigest: "digest", ...state } });
  await runtime.setMocks({ newResource, call: () => ({}) }, "project", "stack", preview);
  runtime.setAllConfig({ "shootwright:landscape": landscape });
  const monitor = runtime.getMonitor();
  const register = monitor.registerResource.bind(monitor);
  monitor.registerResource = (request, answer) =>
    register(request, (error, response) => {
      resources.push({ type: request.getType(), urn: response.getUrn(), provider: request.getProvider() });
      answer(error, response);
    });
  monitor.registerResourceOutputs = (request, answer) => {
    resources.find(({ urn }) => urn === request.getUrn()).outputs = request.getOutputs().toJavaScript();
    answer(null, {});
  };
  // Without an engine, the plan is printed to the console.
  for (const level of ["log", "warn"]) mock.method(console, level, () => {});
  const run = { resources };
  try {
    run.result = await program();
  } catch (error) {
    run.error = error;
  }
  await runtime.waitForRPCs();
  mock.reset();
  return run;
}
