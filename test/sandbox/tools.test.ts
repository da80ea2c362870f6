import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { findTool, MissingToolError } from "../../sandbox/tools/find-tool";
import { scratchFolder, writeFiles } from "../support/scratch";

const quiet = () => {};

/** Plays micromamba: logs each call, and fails midway while the file `broken` exists. */
const installer = `#!/bin/sh
PATH=/usr/bin:/bin
here=$(dirname "$0")
echo "$*" >>"$here/calls"
while [ "$1" != --prefix ]; do shift; done
mkdir "$2" && mkdir "$2/bin" || exit 9
if [ -e "$here/broken" ]; then echo "the channel is down"; exit 1; fi
touch "$2/bin/etcd" "$2/bin/etcdctl"
`;

describe("the sandbox's tools", () => {
  const names = ["PATH", "SHOOTWRIGHT_CACHE", "SHOOTWRIGHT_OFFLINE", "SHOOTWRIGHT_PULUMI", "XDG_CACHE_HOME"];
  const saved = { ...process.env };
  let bin: string;
  let cache: string;

  const install = (name, text = "") => {
    writeFiles(bin, { [name]: text });
    chmodSync(path.join(bin, name), 0o755);
    return path.join(bin, name);
  };
  const calls = () => readFileSync(path.join(bin, "calls"), "utf8").trim().split("\n");

  beforeEach(() => {
    bin = scratchFolder();
    cache = path.join(scratchFolder(), "a cache");
    for (const name of names) delete process.env[name];
    Object.assign(process.env, { PATH: bin, SHOOTWRIGHT_CACHE: cache });
  });
  afterEach(() => {
    for (const name of names) {
      if (name in saved) process.env[name] = saved[name];
      else delete process.env[name];
    }
  });

  it("prefers the one on PATH", async () => {
    install("micromamba", installer);
    const own = install("etcd");
    assert.equal(await findTool("etcd", quiet), own);
    assert.equal(existsSync(cache), false);
  });

  it("installs a pinned package once for two callers, and then needs no installer", async () => {
    install("conda", installer);
    const found = await Promise.all([findTool("etcd", quiet), findTool("etcdctl", quiet)]);
    assert.deepEqual(found, [`${cache}/etcd-3.4.16/bin/etcd`, `${cache}/etcd-3.4.16/bin/etcdctl`]);
    assert.equal(calls().length, 1);
    assert.match(calls()[0], /--override-channels --channel conda-forge etcd=3\.4\.16$/);
    process.env.SHOOTWRIGHT_OFFLINE = "1";
    assert.equal(await findTool("etcd", quiet), found[0]);
  });

  it("mends what a killed install left: half a folder, and its lock", async () => {
    install("micromamba", installer);
    writeFiles(cache, { "etcd-3.4.16/bin/etcd": "half" });
    mkdirSync(`${cache}/etcd-3.4.16.lock`);
    utimesSync(`${cache}/etcd-3.4.16.lock`, 0, 0);
    assert.equal(readFileSync(await findTool("etcd", quiet), "utf8"), "");
  });

  it("passes on the installer's error, and does not keep the failed install", async () => {
    install("mamba", installer);
    install("broken");
    await assert.rejects(findTool("etcd", quiet), /the channel is down/);
    await assert.rejects(findTool("etcd", quiet), MissingToolError);
    assert.equal(calls().length, 2);
  });

  it("says what to install when there is no installer", async () => {
    await assert.rejects(findTool("kube-apiserver", quiet), /Put kube-apiserver on PATH.*kubernetes-server=1\.34\.3/);
  });

  it("keeps its cache in the XDG cache folder", async () => {
    install("micromamba", installer);
    delete process.env.SHOOTWRIGHT_CACHE;
    process.env.XDG_CACHE_HOME = cache;
    assert.equal(await findTool("etcd", quiet), `${cache}/shootwright/etcd-3.4.16/bin/etcd`);
  });

  it("takes the engine that SHOOTWRIGHT_PULUMI names, and never another in its place", async () => {
    install("pulumi");
    process.env.SHOOTWRIGHT_PULUMI = install("pulumi-newest");
    assert.equal(await findTool("pulumi", quiet), path.join(bin, "pulumi-newest"));
    process.env.SHOOTWRIGHT_PULUMI = path.join(bin, "mistyped");
    await assert.rejects(findTool("pulumi", quiet), /mistyped, which is not an executable file/);
  });
});
