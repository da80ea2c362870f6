import { randomBytes } from "node:crypto";
import { kinds } from "../cluster/kinds";
import { type Cluster, startCluster } from "../sandbox/cluster/cluster";
import { ScratchLandscape } from "../sandbox/example-kit";
import { Workspace } from "../sandbox/pulumi/workspace";
import { cloudShoot, createAll, machineClass, madeUpLogin } from "../sandbox/seed/cloud-shoot";
import type { Benchmark } from "./benchmark";

const [shoots, classesPerShoot, pageSize] = [500, 10, 250];
const secrets = shoots * classesPerShoot;

/** Those of class secrets, classes, Workers and sources, and an empty list for the older label. */
const pagesPerReading = (2 * secrets + 2 * shoots) / pageSize + 1;

async function fill({ client }: Cluster): Promise<void> {
  const [old, current] = [madeUpLogin("aws", "old"), madeUpLogin("aws", "new")];
  const data = { ...old.inClass, userData: randomBytes(4000).toString("hex") };
  const numbers = Array(shoots).keys();
  const lane = async (): Promise<void> => {
    for (const number of numbers) {
      const namespace = `shoot--bench--s${number}`;
      const classes = Array.from({ length: classesPerShoot }, (_, z) => machineClass(namespace, `z${z}`, { data }));
      await createAll(client, [...cloudShoot(namespace, "aws", current.source), ...classes.flat()]);
    }
  };
  await Promise.all([lane(), lane(), lane()]);
}

export const benchmark: Benchmark = async ({ figure, goal }) => {
  const landscape = new ScratchLandscape("credentials");
  const cluster = await startCluster({ controllers: [], audit: true });
  const workspace = await Workspace.create({ landscape: landscape.path() });
  const timed = async <T>(what: string, run: () => Promise<T>) => {
    await cluster.audit.clear();
    const start = performance.now();
    const result = await run();
    const seconds = (performance.now() - start) / 1000;
    const requests = await cluster.audit.requests();
    const count = (verb: string): number => requests.filter((request) => request.verb === verb).length;
    figure(what, `${seconds.toFixed(1)} s, ${count("list")} lists, ${count("get")} gets, ${count("patch")} patches`);
    return { result, requests };
  };
  try {
    landscape.connect("seed.kubeconfig", cluster);
    await fill(cluster);
    const first = await timed(`preview of ${secrets} stale class secrets in ${shoots} shoots`, () =>
      workspace.preview(),
    );
    goal("requests of that preview", first.requests.length, pagesPerReading + 4);
    goal("Pulumi resources beside the stack", first.result.steps.length - 1, 1);
    const { requests } = await timed("up", () => workspace.up());
    const patched = requests.filter(
      ({ resource, verb, status }) => resource === kinds.secret.plural && verb === "patch" && status === 200,
    );
    if (patched.length !== secrets) throw new Error(`${patched.length} secrets were patched, and not ${secrets}`);
    await timed("preview with nothing stale", () => workspace.preview("--expect-no-changes"));
    goal("state, kB", workspace.readState().length / 1000, 10);
  } finally {
    await Promise.all([workspace.remove(), cluster.stop()]);
  }
};
