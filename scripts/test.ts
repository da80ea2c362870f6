import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { z } from "zod";
import { runCommand } from "../sandbox/command";
import { ensureBuild } from "../sandbox/ensure-build";
import { checkout, temporaryFolder } from "../sandbox/folders";
import { startProcess } from "../sandbox/processes";
import { allTools, findTool, MissingToolError } from "../sandbox/tools/find-tool";
import { findGardenerProgram } from "../sandbox/tools/gardener-programs";
import { findKubernetesProvider } from "../sandbox/tools/kubernetes-provider";

const countsSchema = z.object({ passes: z.number(), failures: z.number(), pending: z.number() });
type Counts = z.infer<typeof countsSchema>;

// The servers and engines live for seconds, so their Go runtime may spend memory and not time.
const env: NodeJS.ProcessEnv = { GOGC: "400", ...process.env };
const print = (text: string): void => void process.stdout.write(text);

/** The folders whose cluster suites use nothing that Go builds. On a new machine they run while it does. */
const foldersWithoutGo = ["credentials", "networks", "nodes"];

async function main(args: readonly string[]): Promise<void> {
  const places = args.filter(isTestPlace);
  const options = args.filter((arg) => arg !== "--fast" && !places.includes(arg));
  const fastFiles = findTests(places, ".test.ts");
  const unlessFast = (ending: string): string[] => (args.includes("--fast") ? [] : findTests(places, ending));
  const [slowFiles, clusterFiles] = [unlessFast(".slow.ts"), unlessFast(".cluster.ts")];
  const needsTools = slowFiles.length + clusterFiles.length > 0;
  const patient = ["--timeout=300000", ...options];
  const results: Counts[] = [];
  const bails = (): boolean => options.some((arg) => /^(-b|--bail)$/.test(arg)) && total(results).failures > 0;

  const earlySlowFiles = slowFiles.filter((file) => folderOf(file) !== "oracle");
  const earlyFiles = clusterFiles.filter((file) => foldersWithoutGo.includes(folderOf(file)));
  const lateFiles = [...slowFiles, ...clusterFiles].filter(
    (file) => ![...earlySlowFiles, ...earlyFiles].includes(file),
  );
  // A process each, so that whatever one file leaves running ends before the next begins.
  const runInTurn = async (files: readonly string[]): Promise<void> => {
    for (const file of files) if (!bails()) results.push(await runMocha([...patient, file]));
  };

  const builds = lateFiles.length > 0 ? [findKubernetesProvider(), findGardenerProgram("gardener-apiserver")] : [];
  const built = Promise.all(builds.map((build) => build.catch(goOnWithout)));
  if (needsTools) for (const tool of allTools) await findTool(tool).catch(goOnWithout);
  if (fastFiles.length > 0) results.push(await runMocha([...options, ...fastFiles]));
  if (needsTools && !bails()) await ensureBuild();
  // These start no cluster, and use the core that a cluster suite leaves idle. What they print is held until the end.
  const held: string[] = [];
  const hold = earlyFiles.length + lateFiles.length > 0 ? (text: string): void => void held.push(text) : print;
  const slow = earlySlowFiles.length > 0 && !bails() ? runMocha([...patient, ...earlySlowFiles], hold) : undefined;
  await runInTurn(earlyFiles);
  if (!bails()) await showingProgress(built);
  await runInTurn(lateFiles);
  if (slow) results.push(await slow);
  print(held.join(""));

  const { passes, failures, pending } = total(results);
  if (passes + failures + pending === 0) console.error("No test matches these arguments.");
  console.log(`${passes} passed, ${failures} failed${pending > 0 ? `, ${pending} skipped` : ""}`);
  if (failures > 0 || passes + pending === 0) process.exitCode = 1;
}

/** A file or folder under test/. Anything else is for mocha. */
function isTestPlace(arg: string): boolean {
  return /^test($|\/)/.test(path.relative(checkout, path.resolve(checkout, arg)));
}

function folderOf(file: string): string {
  return path.basename(path.dirname(file));
}

function findTests(places: readonly string[], ending: string): string[] {
  const under = (place: string): string[] => {
    const full = path.resolve(checkout, place);
    if (!existsSync(full)) throw new Error(`${place} does not exist.`);
    if (statSync(full).isDirectory()) return globSync(`**/*${ending}`, { cwd: full, absolute: true }).sort();
    return full.endsWith(ending) ? [full] : [];
  };
  return (places.length > 0 ? places : ["test"]).flatMap(under);
}

/** The tests that need a missing tool then fail at once with the same message, and the others still run. */
function goOnWithout(error: unknown): void {
  if (!(error instanceof MissingToolError)) throw error;
  console.error(error.message);
  env.SHOOTWRIGHT_OFFLINE = "1";
}

async function showingProgress(builds: Promise<unknown>): Promise<void> {
  const note = (): void => console.error(`waiting for the Go builds (${Math.round(process.uptime())} s so far)`);
  const timer = setInterval(note, 30_000);
  await builds.finally(() => clearInterval(timer));
}

async function runMocha(args: readonly string[], onOutput = print): Promise<Counts> {
  const countsFile = path.join(temporaryFolder("counts"), "counts.json");
  const mocha = [require.resolve("mocha/bin/mocha.js"), "--require=./test/support/count-tests.ts", "--exit"];
  const flags = [...(process.stdout.isTTY ? ["--color"] : []), ...(process.env.CI ? ["--forbid-only"] : [])];
  const options = { cwd: checkout, env: { ...env, SHOOTWRIGHT_TEST_COUNTS: countsFile }, onOutput };
  const { status } = await startProcess(process.execPath, [...mocha, ...flags, ...args], options).done;
  const counts = existsSync(countsFile) ? countsSchema.parse(JSON.parse(readFileSync(countsFile, "utf8"))) : total([]);
  // A file that does not load, or a crash, has no failed test to show for it.
  return { ...counts, failures: Math.max(counts.failures, status === 0 ? 0 : 1) };
}

function total(results: readonly Counts[]): Counts {
  const sum = (field: keyof Counts): number => results.reduce((count, result) => count + result[field], 0);
  return { passes: sum("passes"), failures: sum("failures"), pending: sum("pending") };
}

runCommand(() => main(process.argv.slice(2)));
