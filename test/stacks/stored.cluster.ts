import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, watch } from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { eventually } from "../../sandbox/eventually";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { restoreCluster } from "../../sandbox/stored/cluster-contents";

const stored = path.join(__dirname, "..", "fixtures", "stored");

// These files are what users of a release have. Never record them again to make this pass: add an alias or a migration.
for (const release of readdirSync(stored)) {
  describe(`what release ${release} stored`, function () {
    this.timeout(120_000);
    let stack;
    let clusters = [];
    afterEach(() => Promise.all([stack?.remove(), ...clusters.map((cluster) => cluster.stop())]));

    for (const example of readdirSync(path.join(stored, release))) {
      it(`previews the example ${example} without a change, as a program and as a component`, async () => {
        const read = (file) => readFileSync(path.join(stored, release, example, file), "utf8");
        const landscape = load(read("Pulumi.dev.yaml")).config["shootwright:landscape"];
        const entries = Object.entries(load(read(landscape)).clusters);
        const restore = ([name]) =>
          restoreCluster(
            read(`${name}.jsonl`)
              .trim()
              .split("\n")
              .map((line) => JSON.parse(line)),
          );
        const kubernetesProvider = read("state.json").includes("pulumi:providers:kubernetes");
        [stack, ...clusters] = await Promise.all([Workspace.create({ kubernetesProvider }), ...entries.map(restore)]);
        cpSync(path.join(stored, release, example), stack.folder, { recursive: true });
        for (const [index, [, { kubeconfig }]] of entries.entries()) {
          cpSync(clusters[index].kubeconfig, path.join(stack.folder, path.dirname(landscape), kubeconfig));
        }
        await stack.must("stack", "import", "--file", "state.json");
        // The sandbox has the Kubernetes provider write its copies of a kubeconfig there.
        const temporary = path.dirname(stack.folder);
        const isCopy = (name) => /^kubeconfig\d+$/.test(name);
        let copied = false;
        const watcher = watch(temporary, (_event, name) => {
          copied ||= isCopy(name);
        }).unref();
        if (kubernetesProvider) stack.env.TMPDIR = temporary;
        const { changes, steps } = await stack.preview("--show-sames");
        assert.deepEqual(
          changes.map(({ op, urn }) => `${op} ${urn}`),
          [],
        );
        assert.ok(steps.some(({ type }) => type.startsWith("shootwright:")));
        watcher.close();
        assert.equal(copied, kubernetesProvider);
        await eventually("the removal of the copies", () => !readdirSync(temporary).some(isCopy));

        stack.setProgram(`async () => void (await shootwright.GardenerLandscape.create("prod"))`);
        const adopted = await stack.preview("--show-sames");
        assert.deepEqual(
          adopted.changes.map(({ op, type }) => `${op} ${type}`),
          ["create shootwright:index:GardenerLandscape"],
        );
        const ours = ({ type }) => /^(shootwright|kubernetes|pulumi:providers:kubernetes)/.test(type);
        const children = adopted.steps.filter((step) => ours(step) && step.urn.includes(":GardenerLandscape$"));
        assert.equal(children.length, steps.filter(ours).length);
      });
    }
  });
}
