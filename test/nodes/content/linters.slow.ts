import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import path from "node:path";
import { startProcess } from "../../../sandbox/processes";
import { findOnPath, findTool } from "../../../sandbox/tools/find-tool";
import { scratchFolder, writeFiles } from "../../support/scratch";
import { everyLayout, render } from "./example-pool";

const everySpec = () => [...everyLayout()].flatMap((options) => Object.values(render(options)));

describe("shellcheck", function () {
  this.timeout(300_000);

  async function shellcheck(scripts) {
    const files = Object.fromEntries(scripts.map((text, index) => [`${index}.sh`, text]));
    const args = ["--norc", "--severity=style", ...Object.keys(files)];
    const { status, output } = await startProcess(await findTool("shellcheck"), args, { cwd: scratchFolder(files) })
      .done;
    return { status, output };
  }

  it("passes every script of every layout", async () => {
    const files = everySpec().flatMap((spec) => spec.files);
    const isScript = ({ path: file, permissions, content }) =>
      content.inline && (permissions & 0o100 || file.endsWith(".sh"));
    const scripts = new Set(
      files.filter(isScript).map(({ content }) => content.inline.text.replace(/:v1\.\d+\.0/, ":v1")),
    );
    assert.ok(scripts.size > 20);
    assert.deepEqual(await shellcheck([...scripts]), { status: 0, output: "" });
  });

  it("refuses an unquoted argument", async () => {
    assert.match((await shellcheck(["#!/bin/bash\necho $1\n"])).output, /SC2086/);
  });
});

describe("systemd-analyze verify", function () {
  this.timeout(300_000);
  const analyze = findOnPath("systemd-analyze");

  beforeEach(function () {
    if (!analyze && !process.env.CI) this.skip();
    assert.ok(analyze, "CI needs systemd-analyze");
  });

  /** What a node's image brings, and what Gardener's executor script writes. */
  const PROGRAMS = ["/bin/sh", "/bin/rm", "/bin/systemctl", "/usr/bin/docker", "/usr/bin/find", "/usr/bin/test"].concat(
    ["/usr/sbin/logrotate", "/usr/sbin/update-ca-certificates", "/var/lib/kubelet/copy-kubernetes-binary.sh"],
  );
  const UNITS = {
    "sysinit.target": "[Unit]\nDefaultDependencies=no\n",
    "basic.target": "[Unit]\n",
    "containerd.service": "[Service]\nExecStart=/bin/sh\n",
  };

  /** A spec as far as systemd sees it: its units, and the programs that exist beside them. */
  function systemdView({ units, files }) {
    const texts = [
      ...units.filter(({ content }) => content).map(({ name, content }) => [name, content]),
      ...files
        .filter((file) => file.path.startsWith("/etc/systemd/system/"))
        .map((file) => [file.path.slice(20), file.content.inline.text]),
    ];
    const programs = files.filter(({ permissions }) => permissions & 0o100).map((file) => file.path);
    const copied = texts.some(([, text]) => text.includes("copy-kubernetes-binary.sh kubelet"))
      ? ["/opt/bin/kubelet"]
      : [];
    return { units: Object.fromEntries(texts), programs: [...programs, ...copied] };
  }

  async function verify({ units, programs }) {
    const root = scratchFolder();
    writeFiles(path.join(root, "etc/systemd/system"), { ...UNITS, ...units });
    for (const program of [...PROGRAMS, ...programs]) {
      writeFiles(root, { [program]: "#!/bin/sh\n" });
      chmodSync(root + program, 0o755);
    }
    const names = ["containerd.service", ...Object.keys(units).filter((name) => !name.includes("/"))];
    const { status, output } = await startProcess(analyze, [
      "verify",
      `--root=${root}`,
      "--man=no",
      "--generators=no",
      ...names,
    ]).done;
    return { status, output };
  }

  it("passes every unit of every layout, without a warning", async () => {
    const views = new Set(everySpec().map((spec) => JSON.stringify(systemdView(spec))));
    assert.ok(views.size > 20);
    for (const view of views) assert.deepEqual(await verify(JSON.parse(view)), { status: 0, output: "" });
  });

  it("reports a misspelt setting, and a program that is not there", async () => {
    const { units, programs } = systemdView(render().reconcile);
    const misspelt = { ...units, "kubelet.service": units["kubelet.service"].replace("RestartSec", "RestartSecs") };
    assert.match((await verify({ units: misspelt, programs })).output, /Unknown key.*RestartSecs/);
    assert.match((await verify({ units, programs: [] })).output, /kubelet is not executable/);
  });
});
