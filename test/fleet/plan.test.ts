import assert from "node:assert/strict";
import { applyBody } from "../../features/fleet/plan/apply-body";
import { changedFields } from "../../features/fleet/plan/changed-fields";
import { gitOpsOf } from "../../features/fleet/plan/gitops";
import { listOf, runCli } from "../cli/run-cli";
import { codesIn, larger, manifestOf, outcomes, profile, seedOf, storedOf } from "../forecast/garden-objects";
import { fieldsV1, managerOf } from "../forecast/managed-fields";

/** As a stack has left it. */
function applied(name, edit?, stack = "shop/prod") {
  const stored = storedOf(name, edit);
  const { metadata, spec } = applyBody(manifestOf(name, edit), undefined, stack).body;
  const managedFields = [managerOf("shootwright", "Apply", fieldsV1({ spec }))];
  return { ...stored, metadata: { ...stored.metadata, annotations: metadata.annotations, managedFields } };
}

function run(args, { stored, manifests, fleet = {}, files = {}, output = "json" }) {
  return runCli([...args, "--landscape", "landscape.yaml", "-o", output], {
    "landscape.yaml": {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      clusters: { garden: { snapshot: "garden.json" } },
      fleet: { cluster: "garden", manifests: ["shoots.json"], ...fleet },
    },
    "garden.json": listOf([profile, seedOf("eu", "1.150.0"), ...stored]),
    "shoots.json": listOf(manifests),
    ...files,
  });
}

const rows = (result) => result.json().fleet.shoots.map((it) => `${it.shoot} ${it.action} ${it.wave} ${it.state}`);

describe("the plan of a fleet", () => {
  const fleet = {
    stored: [
      applied("same"),
      applied("edited"),
      applied("left"),
      applied("old"),
      storedOf("foreign"),
      storedOf("stray"),
    ],
    manifests: [manifestOf("same"), manifestOf("edited", larger), manifestOf("foreign"), manifestOf("fresh")],
    fleet: { waves: [{ name: "canary", match: { shoot: "edited" } }], delete: ["garden-dev/old"] },
  };

  it("gives each shoot its action, wave and state", async () => {
    assert.deepEqual(rows(await run(["plan"], fleet)), [
      "garden-dev/edited update canary pending",
      "garden-dev/foreign update rest pending",
      "garden-dev/fresh create rest pending",
      "garden-dev/left release null pending",
      "garden-dev/old delete rest pending",
      "garden-dev/same none rest done",
    ]);
  });

  it("asks about the roll and the deletion, and not about a manifest that has left the base", async () => {
    const files = { "base.json": listOf(["same", "edited", "left", "old"].map((name) => manifestOf(name))) };
    const result = await run(["plan", "--check", "--base", "base.json"], { ...fleet, files });
    const asked = result.json().approvals.unapproved.map((id) => id.split("@")[0]);
    assert.deepEqual([result.status, asked], [2, ["garden-dev/edited/a", "delete:garden-dev/old"]]);
  });

  it("counts a deletion in the summary, and then does not say that no node goes", async () => {
    const setting = { manifests: [manifestOf("same")], fleet: { delete: ["garden-dev/old"] } };
    const summary = async (...stored) =>
      (await run(["plan"], { ...setting, stored, output: "table" })).stdout.split("\n")[0];
    assert.match(
      await summary(applied("same"), applied("old")),
      /unchanged\. Deletion removes all nodes of 1 shoot\.$/,
    );
    assert.match(await summary(applied("same")), /unchanged\. No node is replaced or drained\.$/);
  });

  it("asks for the unit of a duration that is a bare number", async () => {
    const { stderr } = await run(["plan"], { ...fleet, fleet: { timeout: 45, waves: [{ name: "a", soak: 30 }] } });
    for (const field of ["timeout", "soak"]) assert.match(stderr, new RegExp(`${field}.*such as 30m.*\\n.*its unit`));
  });

  it("asks for the unit of a volume size too", async () => {
    const manifests = [manifestOf("a", (_, pool) => Object.assign(pool, { volume: { size: 50 } }))];
    assert.match((await run(["plan"], { stored: [applied("a")], manifests })).stderr, /such as 50Gi.*\n.*its unit/);
  });

  it("lets a wave be called rest only if no shoot is left for the built-in one", async () => {
    const plan = (wave) => run(["plan"], { ...fleet, fleet: { waves: [{ name: "rest", ...wave }] } });
    assert.match((await plan({ match: { shoot: "edited" } })).stderr, /waves\[0\]\.name.*that no other matches/);
    assert.equal((await plan({ maxShoots: 1 })).status, 0);
  });

  it("knows without a dry run that a pool goes only if the stack has applied it", async () => {
    const twoPools = ({ spec }, pool) => spec.provider.workers.push({ ...pool, name: "b" });
    const stored = [applied("ours", twoPools), storedOf("theirs", twoPools)];
    const result = await run(["plan"], { stored, manifests: [manifestOf("ours"), manifestOf("theirs")] });
    assert.deepEqual(outcomes(result.json()).sort(), [
      "ours/a none",
      "ours/b remove",
      "theirs/a none",
      "theirs/b none",
    ]);
    assert.ok(codesIn(result.json()).includes("pool-kept"));
  });

  it("neither releases nor deletes another stack's Shoot", async () => {
    const stored = [applied("same"), applied("theirs", undefined, "shop/dev")];
    const manifests = [manifestOf("same")];
    assert.deepEqual(rows(await run(["plan"], { stored, manifests })), ["garden-dev/same none rest done"]);
    const result = await run(["plan"], { stored, manifests, fleet: { delete: ["garden-dev/theirs"] } });
    assert.ok(result.status === 1 && codesIn(result.json()).includes("other-stack"));
  });

  it("releases nothing while a file cannot be read", async () => {
    const files = { "more.yaml": "kind: Shoot\n  broken: [" };
    const result = await run(["plan"], { ...fleet, files, fleet: { manifests: ["shoots.json", "more.yaml"] } });
    assert.deepEqual([result.status, result.json().fleet], [1, undefined]);
  });

  it("takes a label without a value, and names the line of a missing namespace or a label that is a number", async () => {
    const withMetadata = (object, metadata) => ({ ...object, metadata });
    const plan = (...manifests) => run(["plan"], { stored: [applied("a")], manifests });
    const empty = await plan(
      withMetadata(manifestOf("a"), { namespace: "garden-dev", name: "a", labels: { flag: null } }),
    );
    assert.deepEqual([empty.status, rows(empty)], [0, ["garden-dev/a update rest pending"]]);
    const faulty = await plan(
      withMetadata(manifestOf("a"), { name: "a" }),
      withMetadata(profile, { name: "p", labels: { n: 1 } }),
    );
    assert.match(faulty.stderr, /shoots.json:\d+:\d+: Shoot a: metadata.name.*has no namespace/);
    assert.match(faulty.stderr, /shoots.json:\d+:\d+: CloudProfile p: metadata.labels/);
  });

  it("warns of kinds that it does not apply, and quotes nothing of them", async () => {
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, stringData: { key: "hunter2" } };
    const { stdout } = await run(["plan"], { stored: [applied("same")], manifests: [manifestOf("same"), secret] });
    assert.match(stdout, /and not these kinds: Secret/);
    assert.doesNotMatch(stdout, /hunter2/);
  });

  it("lists the shoots with apply: false too, and status says that it has nothing to show", async () => {
    const others = {
      stored: [storedOf("a"), storedOf("b")],
      manifests: [manifestOf("a"), manifestOf("b", larger)],
      fleet: { apply: false },
    };
    assert.deepEqual(rows(await run(["plan"], others)), [
      "garden-dev/a none null done",
      "garden-dev/b update null pending",
    ]);
    const status = await run(["status"], others);
    assert.deepEqual([status.status, codesIn(status.json())], [1, ["fleet-not-applied"]]);
  });
});

describe("what the stack sends", () => {
  const versionAt = (version) => (shoot) => {
    shoot.spec.kubernetes.version = version;
  };
  const maintained = applied("a", versionAt("1.34.3"));
  maintained.metadata.managedFields = [
    managerOf("gardener-controller-manager", "Update", fieldsV1({ spec: { kubernetes: { version: "" } } })),
  ];
  const sent = {
    "1.34.1": undefined,
    "1.33.9": undefined,
    "1.34": undefined,
    "1.34.3": "1.34.3",
    "1.34.4": "1.34.4",
    "1.35": "1.35",
  };
  for (const [written, expected] of Object.entries(sent)) {
    it(`${expected ? "has" : "leaves out"} ${written} where maintenance has written 1.34.3`, () => {
      assert.equal(
        applyBody(manifestOf("a", versionAt(written)), maintained, "s").body.spec.kubernetes.version,
        expected,
      );
    });
  }

  it("leaves an operation that waits for its window, and does not send it again once it is taken", () => {
    const key = "maintenance.gardener.cloud/operation";
    const asking = (shoot) => {
      shoot.metadata.annotations = { [key]: "rotate-ca-start" };
    };
    const stored = applied("a", asking);
    const sentNow = () => applyBody(manifestOf("a", asking), stored, "s").body.metadata.annotations[key];
    assert.equal(sentNow(), "rotate-ca-start");
    delete stored.metadata.annotations[key];
    assert.equal(sentNow(), undefined);
  });

  it("is the same for an export of the Shoot as for its manifest", () => {
    const { metadata, status } = applied("a");
    const exported = {
      ...manifestOf("a"),
      metadata: { ...metadata, resourceVersion: "7", finalizers: ["gardener"] },
      status,
    };
    assert.deepEqual(applyBody(exported, undefined, "s"), applyBody(manifestOf("a"), undefined, "s"));
  });
});

describe("the fields of a change", () => {
  it("are named by their pool, keep users' text inert, and hide a secret", () => {
    const shoot = (workers, clientSecret) => ({ metadata: {}, spec: { workers, oidc: { clientSecret } } });
    const next = shoot([{ name: "new" }, { name: "web", note: "a\n::error::b" }], "second");
    assert.deepEqual(changedFields(shoot([{ name: "web", note: "a", gone: 1 }], "first"), next, true), [
      "spec.workers[new].name: (unset) => new",
      "spec.workers[web].note: a => a\\n::error::b",
      "spec.oidc.clientSecret: [secret] => [secret]",
      "spec.workers[web].gone: 1 => (unset)",
    ]);
  });
});

describe("a GitOps controller", () => {
  it("is named by its annotation alone, but only until adoption", () => {
    const annotations = { "argocd.argoproj.io/tracking-id": "fleet:core.gardener.cloud/Shoot:garden-dev/a" };
    assert.equal(gitOpsOf({ metadata: { annotations } }).name, "Argo CD (Application fleet)");
    assert.equal(gitOpsOf({ metadata: { annotations: { ...annotations, "shootwright/manifest": "1" } } }), undefined);
  });
});
