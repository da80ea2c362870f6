import { type Command, InvalidArgumentError, Option } from "commander";
import { readFailure } from "../cluster/read-failure";
import type { PlanContext } from "../features/shared/section";
import { type Finding, isError } from "../findings/finding";
import type { ObjectRef } from "../objects/kube-object";
import { exitStatus } from "../planner/report/report";
import { landscapeOpener } from "./on-demand";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";

interface KubeconfigOptions {
  readonly landscape: string;
  readonly minutes: number;
  readonly serviceAccount: ObjectRef;
}

const examples = `
Example:
  (umask 077; shootwright kubeconfig --landscape landscape.yaml > garden.kubeconfig)

The default account is the operator's own, which is a cluster administrator.`;

export function addKubeconfigCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  const account = new Option("--service-account <namespace/name>", "the account in the virtual garden to act as");
  program
    .command("kubeconfig")
    .summary("print a short-lived kubeconfig for the virtual garden")
    .description("Prints a kubeconfig for the virtual garden, with a token that expires. It stores nothing.")
    .requiredOption("--landscape <file>", "the landscape file")
    .option("--minutes <count>", "how long the token lasts, from 10 to 1440", parseMinutes, 60)
    .addOption(account.argParser(parseAccount).default(parseAccount("kube-system/gardener"), "kube-system/gardener"))
    .addHelpText("after", examples)
    .action(async (options: KubeconfigOptions) => {
      const { findings } = await landscapeOpener()
        .withLandscape(options.landscape, terminal, (context) => printKubeconfig(context, options, terminal))
        .catch((error) => ({ findings: readFailure(error, "kubeconfig") }));
      printFindings(findings, terminal);
      finish(findings.some(isError) ? exitStatus.failure : exitStatus.success);
    });
}

async function printKubeconfig(
  { landscape, clusters }: PlanContext,
  { serviceAccount, minutes }: KubeconfigOptions,
  terminal: Terminal,
): Promise<{ findings: readonly Finding[] }> {
  const { garden } = landscape.spec;
  if (!garden) {
    const problem = { message: "it has no garden section", fix: "Name the landscape file that runs the Garden." };
    const location = landscape.locate([]);
    return { findings: [{ ...problem, code: "garden-missing", severity: "error", subject: "landscape", location }] };
  }
  const access: typeof import("../features/garden/read/virtual-garden-access") = require("../features/garden/read/virtual-garden-access");
  const runtime = await clusters.client(garden.cluster);
  const { kubeconfig, expires } = await access.requestKubeconfig(runtime, serviceAccount, minutes * 60);
  terminal.stdout(`${JSON.stringify(kubeconfig, undefined, 2)}\n`);
  terminal.stderr(`The token expires at ${expires}.\n`);
  return { findings: [] };
}

function parseMinutes(text: string): number {
  const minutes = Number(text);
  if (Number.isInteger(minutes) && minutes >= 10 && minutes <= 1440) return minutes;
  throw new InvalidArgumentError("Give a whole number from 10 to 1440.");
}

function parseAccount(text: string): ObjectRef {
  const [, namespace, name] = /^([a-z0-9-]+)\/([a-z0-9.-]+)$/.exec(text) ?? [];
  if (name) return { namespace, name };
  throw new InvalidArgumentError("Give a namespace and a name, as in kube-system/gardener.");
}
