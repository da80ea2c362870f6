// Stands in for pulumi-language-nodejs where the Pulumi CLI came without it. Like the official host, it only starts
// the SDK's own runner, or npm. Plain JavaScript, because the engine starts it for every command.
const { spawn } = require("node:child_process");
const grpc = require("@grpc/grpc-js");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");
const messages = require("@pulumi/pulumi/proto/language_pb");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");

const engineAddress = process.argv.at(-1);

/** The runner's exit status after it has shown the error itself. */
const errorWasShown = 32;

function runnerArguments(request, options) {
  const info = request.getInfo();
  const flags = {
    monitor: request.getMonitorAddress(),
    engine: engineAddress,
    organization: request.getOrganization(),
    project: request.getProject(),
    "root-directory": info.getRootDirectory(),
    stack: request.getStack(),
    pwd: request.getPwd(),
    parallel: request.getParallel(),
  };
  return [
    ...words(options.nodeargs ?? ""),
    require.resolve("@pulumi/pulumi/cmd/run", { paths: [info.getProgramDirectory()] }),
    ...Object.entries(flags).flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : [])),
    ...(request.getDryrun() ? ["--dry-run"] : []),
    info.getEntryPoint() || ".",
    ...request.getArgsList(),
  ];
}

/** Splits at spaces outside quotes. */
function words(text) {
  const found = text.match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g) ?? [];
  return found.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function run({ request }, answer) {
  const options = request.getInfo().getOptions()?.toJavaScript() ?? {};
  const env = {
    ...process.env,
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
    ...(options.typescript === false ? {} : { PULUMI_NODEJS_TYPESCRIPT: "true" }),
  };
  const runner = spawn("node", runnerArguments(request, options), {
    env,
    stdio: ["ignore", "inherit", "inherit"],
  });
  runner.once("error", answer).once("exit", (status, signal) => {
    const response = new messages.RunResponse();
    if (status === errorWasShown) response.setBail(true);
    else if (status !== 0) response.setError(`the program ended with ${signal ?? `status ${status}`}`);
    answer(null, response);
  });
}

function installDependencies(call) {
  const cwd = call.request.getInfo().getProgramDirectory();
  const npm = spawn("npm", ["install", "--loglevel=error"], { cwd, stdio: ["ignore", "pipe", "pipe"] });
  npm.stdout.on("data", (bytes) => call.write(new messages.InstallDependenciesResponse().setStdout(bytes)));
  npm.stderr.on("data", (bytes) => call.write(new messages.InstallDependenciesResponse().setStderr(bytes)));
  npm.once("error", (error) => call.emit("error", error));
  npm.once("close", (status) => (status === 0 ? call.end() : call.emit("error", new Error("npm install failed"))));
}

const answerEmpty = (Message) => (_call, answer) => answer(null, new Message());

const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
server.addService(LanguageRuntimeService, {
  run,
  installDependencies,
  getPluginInfo: answerEmpty(PluginInfo),
  getRequiredPlugins: answerEmpty(messages.GetRequiredPluginsResponse),
  getRequiredPackages: answerEmpty(messages.GetRequiredPackagesResponse),
});
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  console.log(port);
});
