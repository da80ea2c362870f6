import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { z } from "zod";
import { jsonAs } from "../../input/json-as";
import { optional } from "../../objects/fields";
import { AccessError, type Context, type ExecPlugin } from "./kubeconfig";

const text = optional(z.string());
const answerSchema = z.object({
  status: z
    .object({ token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text })
    .refine(({ token, clientCertificateData, clientKeyData }) => token || (clientCertificateData && clientKeyData)),
});

export type ExecCredential = z.infer<typeof answerSchema>["status"];

/** Long enough for a login in the browser. */
const timeoutSeconds = 120;

/** What the plugin is told in KUBERNETES_EXEC_INFO. gardenlogin finds its shoot in the cluster's extension. */
function execInfo(
  { apiVersion, provideClusterInfo }: ExecPlugin,
  { extensions, ...cluster }: Context["cluster"],
): string {
  const config = extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension;
  const spec = { interactive: false, ...(provideClusterInfo && { cluster: { ...cluster, config } }) };
  return JSON.stringify({ apiVersion, kind: "ExecCredential", spec });
}

/** As under kubectl, the plugin's messages and prompts go to standard error. They never enter a finding. */
export async function runExecPlugin(label: string, plugin: ExecPlugin, context: Context): Promise<ExecCredential> {
  const { command, args = [], env = [], installHint } = plugin;
  const failure = (problem: string): AccessError =>
    new AccessError(`${label}: the kubeconfig's credential plugin ${command} ${problem}`);
  if (plugin.interactiveMode === "Always") throw failure("needs a terminal. Use credentials that need no prompt.");
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  const child = spawn(/[/\\]/.test(command) ? resolve(context.folder, command) : command, args, {
    env: { ...process.env, ...variables, KUBERNETES_EXEC_INFO: execInfo(plugin, context.cluster) },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  let timer: NodeJS.Timeout | undefined;
  const problem = await new Promise<string | undefined>((end) => {
    timer = setTimeout(() => end(`gave no answer within ${timeoutSeconds} s.`), timeoutSeconds * 1000);
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      end(code === "ENOENT" ? `is not installed. ${installHint ?? "Put it on PATH."}` : `cannot be run (${code}).`),
    );
    child.on("close", (status, signal) =>
      end(
        status === 0
          ? undefined
          : `failed with ${signal ?? `status ${status}`}. See what it printed, and log in again.`,
      ),
    );
  });
  clearTimeout(timer);
  child.kill("SIGKILL");
  child.stdout.destroy();
  const credential = problem ? undefined : jsonAs(answerSchema, String(Buffer.concat(chunks)))?.status;
  if (!credential) throw failure(problem ?? "printed no ExecCredential with a token or a client certificate.");
  return credential;
}
