import { type Command, Option } from "commander";
import type { RehearseOptions } from "./run-rehearse";
import type { Terminal } from "./terminal";

const help = `
Example:
  shootwright rehearse --landscape landscape.yaml --backup backup/

It needs etcd with etcdutl or etcdctl, and a kube-apiserver of the Garden's minor version:
  micromamba create --prefix ./tools --channel conda-forge etcd kubernetes-server=1.34
  PATH="$PWD/tools/bin:$PATH"

Exit status:
  0  the migration would verify
  1  it would not, or the rehearsal could not be run`;

export function addRehearseCommand(program: Command, terminal: Terminal, finish: (status: number) => void): void {
  program
    .command("rehearse")
    .summary("try the migration on a backup of the legacy garden")
    .description(
      "Restores a backup into scratch servers with the Garden's keys, and verifies it. It writes to no cluster.",
    )
    .requiredOption("--landscape <file>", "the landscape file with garden.migrateFrom")
    .requiredOption("--backup <path>", "a folder with a full snapshot of etcd-backup-restore, and its deltas")
    .option("--etcd <file>", "the program (default: from PATH)")
    .option("--etcdctl <file>", "etcdutl, or the etcdctl of etcd 3.4 (default: beside etcd, or from PATH)")
    .option("--kube-apiserver <file>", "the program (default: from PATH)")
    .addOption(new Option("-o, --output <format>", "how to print").choices(["table", "json"]).default("table"))
    .addHelpText("after", help)
    .action(async (options: RehearseOptions) => {
      const { runRehearse }: typeof import("./run-rehearse") = require("./run-rehearse");
      finish(await runRehearse(options, terminal));
    });
}
