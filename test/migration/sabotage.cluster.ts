import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { networkPolicyKind } from "../../features/migration/read/kinds";
import * as steps from "../../features/migration/write/steps";
import { installOperator } from "../../sandbox/migration/without-engine";
import { describeWithShared } from "../support/shared";
import { apply, assertRolledBack, inGarden, rehearse, shootsOf } from "./rehearsing";

describeWithShared("the verification, when a mistake is made after the preflight's last look", function () {
  this.timeout(120_000);
  let rehearsal;

  beforeEach(async () => {
    rehearsal = await rehearse();
    await installOperator(rehearsal);
  });
  afterEach(() => rehearsal?.stop());

  const label = (names, suffix) =>
    Promise.all(
      names.map((name) => {
        const patch = { metadata: { labels: { "secrets-manager-use-data-for-name": name + suffix } } };
        return rehearsal.runtime.client.mergePatch(kinds.secret, inGarden(`shootwright-import-${name}`), patch);
      }),
    );

  async function failedChecks() {
    const error = await apply(rehearsal, [steps.restoreStep, steps.verificationStep]).then(assert.fail, (each) => each);
    assert.match(error.message, /^Verification FAILED/);
    await assert.rejects(apply(rehearsal, [steps.switchStep]), /passed the verification/);
    return error.message.split("\n").flatMap((line) => /^ {2}FAILED {2}(.*)/.exec(line)?.[1] ?? []);
  }

  it("catches an empty restore behind a healthy Garden, and a rollback undoes the takeover", async () => {
    const shoots = await shootsOf(rehearsal.legacySide);
    rehearsal.newSide.sabotage = async () =>
      rmSync(path.join(rehearsal.setting.buckets, "garden-etcd"), { recursive: true });
    await apply(rehearsal, [steps.preparationStep, steps.cutOverStep]);
    const failed = await failedChecks();
    assert.ok(
      failed.some((line) => line.startsWith("namespaces: 0 of ")),
      failed.join("\n"),
    );
    assert.ok(
      failed.some((line) => line.startsWith("secrets: 0 of 3")),
      failed.join("\n"),
    );
    assert.ok(!failed.some((line) => line.includes("the operator uses")), failed.join("\n"));

    await apply(rehearsal, [steps.rollbackStep]);
    await assertRolledBack(rehearsal, shoots);
    assert.equal(await rehearsal.legacy.client.get(networkPolicyKind, inGarden("deny-all")), undefined);
    await assert.rejects(apply(rehearsal, [steps.preparationStep]), /a Garden is left/);
  });

  it("catches keys that the operator made anew because their labels were mistyped", async () => {
    await apply(rehearsal, [steps.preparationStep, steps.cutOverStep]);
    await label(["ca"], "s");
    await assert.rejects(apply(rehearsal, [steps.restoreStep]), /the import Secret of ca was changed/);
    await label(["ca"], "");

    rehearsal.newSide.sabotage = () => label(["kube-apiserver-etcd-encryption-key", "service-account-key"], "s");
    assert.deepEqual(
      (await failedChecks()).map((line) => line.split(":")[0].replace(/^Secret .*/, "Secret")),
      [
        "service-account-key",
        "kube-apiserver-etcd-encryption-key",
        "a token from the legacy garden",
        "Secret",
        "secrets",
      ],
    );
  });

  it("catches a new CA at once, without waiting for a gateway that will never be trusted", async () => {
    await apply(rehearsal, [steps.preparationStep, steps.cutOverStep]);
    rehearsal.newSide.sabotage = () => label(["ca", "ca-client"], "s");
    const failed = (await failedChecks()).map((line) => line.split(":")[0]);
    assert.deepEqual(failed.slice(0, 3), ["ca", "ca-client", "the old client certificate and the old CA"]);
  });
});
