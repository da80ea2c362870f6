import { Command, InvalidArgumentError } from "commander";
import { dump } from "js-yaml";
import { runCommand } from "../command";
import { pinnedGardener } from "../tools/gardener-programs";
import { compareEdits, type Disagreement, disagreementsOf, type Fault, faults, isDefect } from "./compare";
import { forecastOf } from "./forecast-of";
import { Oracle } from "./oracle";
import { playEdit } from "./play-edit";
import { randomEdit } from "./random-edit";

runCommand(async () => {
  const { edits, seed, replay } = new Command("npm run oracle --")
    .description("Sets random edits of random Shoots against Gardener's own code, and prints each disagreement.")
    .option("--edits <count>", "how many edits that Gardener accepts", wholeNumber, 1000)
    .option("--seed <number>", "the seed of the first edit; each further one takes the next", wholeNumber, 1)
    .option("--replay <seed>", "prints one edit whole, with both answers, as YAML", wholeNumber)
    .parse()
    .opts<{ edits: number; seed: number; replay?: number }>();
  const oracle = await Oracle.start();
  await (replay === undefined ? compare(oracle, seed, edits) : show(oracle, replay));
});

async function compare(oracle: Oracle, firstSeed: number, count: number): Promise<void> {
  const { edits, withBase, pools, refused, disagreements } = await compareEdits(oracle, firstSeed, count, print);
  const outcomes = Object.entries(pools).map(([disruption, number]) => `${number} ${disruption}`);
  console.log(`Gardener ${pinnedGardener} accepted ${edits} edits. Their pools: ${outcomes.join(", ")}.`);
  console.log(`It refused ${refused.total} more, and the forecast foresaw ${refused.foreseen} of those refusals.`);
  const editsWith = (fault: Fault, base: boolean): number =>
    new Set(disagreements.filter((it) => it.fault === fault && it.withBase === base).map((it) => it.seed)).size;
  const row = (fault: Fault): object => ({
    [`of ${withBase} edits with the old manifest`]: editsWith(fault, true),
    [`of ${edits - withBase} without`]: editsWith(fault, false),
  });
  console.table(Object.fromEntries(faults.map((fault) => [fault, row(fault)])));
  if (disagreements.some(isDefect)) process.exitCode = 1;
}

function print({ seed, withBase, fault, detail }: Disagreement): void {
  console.log(`${fault}${withBase ? "" : " without the old manifest"}: ${detail}`);
  console.log(`  npm run --silent oracle -- --replay ${seed}`);
}

async function show(oracle: Oracle, seed: number): Promise<void> {
  const edit = randomEdit(seed);
  const played = await playEdit(oracle, edit);
  if (!played)
    throw new Error(`Gardener refuses the Shoot that seed ${seed} starts from, so there is no edit to show.`);
  const { live, outcome } = played;
  const forecast = forecastOf(edit, played);
  const disagreements = disagreementsOf(played, forecast);
  const { admission, withBase, before, after } = edit;
  const whole = { admission, withBase, before, after, live, gardener: outcome, forecast, disagreements };
  console.log(
    dump(JSON.parse(JSON.stringify(whole, (field, value) => (field === "managedFields" ? undefined : value)))),
  );
}

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number of up to nine digits.");
  return Number(text);
}
