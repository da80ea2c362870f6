import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findBackupSet } from "../../features/migration/rehearsal/backup-files";
import { withRestored } from "../../features/migration/rehearsal/restore";
import { Scratch } from "../../features/migration/rehearsal/scratch";
import { valueOrThrow } from "../../findings/findings-error";
import { startEtcd } from "../../sandbox/cluster/etcd";
import { writeDelta } from "../../sandbox/migration/backup-files";
import { takeSnapshot } from "../../sandbox/migration/snapshot-store";
import { runProcess } from "../../sandbox/processes";
import { findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";
import { describeWithShared, sharedPath } from "../support/shared";

const etcdctl = async (args, cwd = undefined) =>
  (await runProcess(await findTool("etcdctl"), args, { cwd, env: { ETCDCTL_API: "3" } })).stdout;

/** What etcd's own client reads from the scratch etcd. */
async function dump({ socket }) {
  const args = [`--endpoints=unix://${path.basename(socket)}`, "get", "--prefix", "", "-w", "json"];
  const { header, kvs } = JSON.parse(await etcdctl(args, path.dirname(socket)));
  return { revision: header.revision, kvs };
}

async function restored(folder, work = dump) {
  const tools = { etcd: await findTool("etcd"), etcdctl: await findTool("etcdctl") };
  const set = valueOrThrow(findBackupSet(folder));
  return Scratch.with((scratch) => withRestored(scratch, tools, set, work));
}

const put = (revision, key, value) => ({ kv: { key: btoa(key), value: btoa(value), mod_revision: revision } });
const textsOf = ({ kvs }) => Object.fromEntries(kvs.map(({ key, value }) => [atob(key), atob(value)]));

describeWithShared("a backup that etcd-backup-restore wrote", () => {
  it("restores to exactly what its etcd held", async () => {
    const expected = JSON.parse(readFileSync(sharedPath("backup-fixture", "expected.json"), "utf8"));
    assert.deepEqual(await restored(sharedPath("backup-fixture")), expected);
  });
});

describe("the restore of a backup", () => {
  let original;
  const copy = () => {
    const folder = scratchFolder();
    cpSync(original, folder, { recursive: true });
    return { folder, full: path.join(folder, "v2", readdirSync(path.join(folder, "v2"))[0]) };
  };

  // Revision 2 is `a`, 3 is `b`, and 4 a key whose lease lasts five seconds.
  before(async () => {
    const etcd = await startEtcd();
    const run = (...args) => etcdctl([`--endpoints=${etcd.url}`, ...args]);
    original = scratchFolder();
    await run("put", "a", "1");
    await run("put", "b", "1");
    const [, lease] = (await run("lease", "grant", "5")).split(" ");
    await run("put", "leased", "1", `--lease=${lease}`);
    const keeping = run("lease", "keep-alive", lease).catch(() => {});
    await takeSnapshot(etcd, original, false);
    await run("lease", "revoke", lease);
    await keeping;
    await etcd.stop();
  });

  it("drops events that the snapshot already holds, and reads each compression", async () => {
    const { folder, full } = copy();
    renameSync(full, full.replace("-00000004-", "-00000002-"));
    writeDelta(folder, [put(3, "b", "stale"), put(4, "leased", "stale"), put(5, "a", "2")], ".zlib");
    writeDelta(folder, [put(6, "c", "1"), { type: 1, kv: { key: btoa("leased"), mod_revision: 6 } }], "");
    const found = await restored(folder);
    assert.deepEqual([found.revision, textsOf(found)], [6, { a: "2", b: "1", c: "1" }]);
  });

  it("gives each of many events its own revision", async () => {
    const { folder } = copy();
    // Revision 5 + n puts key n modulo 7, and every fiftieth deletes the key of the one before it.
    const isDelete = (index) => index % 50 === 25;
    const events = Array.from({ length: 500 }, (_, index) =>
      isDelete(index)
        ? { type: 1, kv: { key: btoa(`k${(index - 1) % 7}`), mod_revision: 5 + index } }
        : put(5 + index, `k${index % 7}`, String(index)),
    );
    writeDelta(folder, events);
    const { revision, kvs } = await restored(folder);
    const written = kvs
      .filter(({ key }) => atob(key).startsWith("k"))
      .map((each) => [each.mod_revision, atob(each.value)]);
    assert.equal(revision, 504);
    assert.deepEqual(
      written.sort(),
      [493, 494, 495, 496, 497, 498, 499].map((index) => [5 + index, String(index)]),
    );
  });

  it("lets no lease run out, in a folder that is private and then gone", async () => {
    let folder;
    const found = await restored(copy().folder, async (etcd) => {
      folder = path.dirname(etcd.socket);
      assert.equal(statSync(folder).mode & 0o777, 0o700);
      await sleep(6200);
      return dump(etcd);
    });
    assert.deepEqual([found.revision, Object.keys(textsOf(found))], [4, ["a", "b", "leased"]]);
    assert.equal(existsSync(folder), false);
  });

  it("reads every row when large ones follow many small ones", async () => {
    const { folder } = copy();
    const keys = await restored(folder, async ({ etcd }) => {
      await etcd.apply(Array.from({ length: 700 }, (_, index) => ({ key: btoa(`m${1000 + index}`), value: "" })));
      const value = Buffer.alloc(1 << 20).toString("base64");
      for (let index = 0; index < 60; index++) await etcd.apply([{ key: btoa(`n${10 + index}`), value }]);
      const all = [];
      for await (const rows of etcd.rows(await etcd.revision())) {
        assert.ok(rows.reduce((sum, row) => sum + row.value.length, 0) < 50 << 20);
        all.push(...rows.map(({ key }) => key.toString()));
      }
      return all;
    });
    assert.deepEqual([keys.length, new Set(keys).size, keys.at(-1)], [763, 763, "n69"]);
  });

  const faults = {
    "a flipped bit in the full snapshot": [
      ({ full }) =>
        writeFileSync(
          full,
          readFileSync(full).map((byte, index) => byte ^ Number(index === 9000)),
        ),
      /Full-.*hash at its end.*\[backup-hash\]/,
    ],
    "an empty file for the full snapshot": [({ full }) => writeFileSync(full, ""), /\[backup-hash\]/],
    "a gap that the names hide": [
      ({ folder }) => writeDelta(folder, [put(5, "a", "2"), put(7, "a", "3")]),
      /revision 6 is missing \[backup-gap\]/,
    ],
    "a delta of another etcd": [
      ({ folder }) => writeDelta(folder, [{ type: 1, kv: { key: btoa("never there"), mod_revision: 5 } }]),
      /revision 5 became 4.*\[backup-damaged\]/,
    ],
    "a snapshot that is older than its name": [
      ({ full }) => {
        cpSync(full, full.replace("-00000004-", "-00000009-"));
        rmSync(full);
      },
      /ends at revision 4, and its name says 9/,
    ],
  };
  for (const [title, [spoil, message]] of Object.entries(faults)) {
    it(`refuses ${title}`, async () => {
      const backup = copy();
      spoil(backup);
      await assert.rejects(restored(backup.folder), message);
    });
  }
});
