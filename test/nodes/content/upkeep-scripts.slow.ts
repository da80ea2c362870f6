import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { pem, render } from "./example-pool";
import { scratchNode } from "./scratch-node";

const nodeOf = (options = {}) => scratchNode(render(options).reconcile);
const OLD = { gardener: "1.50.2", kubernetes: "1.23.6" };

/** The calls of an endless script, which a failing `sleep` ends at its given turn. */
async function callsOfLoop(node, script, sleeps = 1) {
  node.write("/var/sleeps", "");
  node.fake("sleep", `echo >>/var/sleeps; [ "$(grep -c '' /var/sleeps)" -lt ${sleeps} ]`);
  return (await node.run(script)).calls.filter((call) => !call.startsWith("sleep"));
}

describe("the scripts that keep a node", () => {
  for (const [system, marker, options, copied] of [
    [
      "Debian",
      "/etc/debian_version",
      " --fresh --localcertsdir /var/lib/ca-certificates-local",
      "/var/lib/ca-certificates-local/image.crt",
    ],
    ["Flatcar", "/etc/os-release", "", "/etc/ssl/certs/ROOTcerts.pem"],
    ["SUSE", "/etc/SUSE-brand", " --fresh", "/etc/pki/trust/anchors/ROOTcerts.pem"],
  ]) {
    it(`update the trust store of ${system}`, async () => {
      const node = nodeOf();
      node.write(marker, "ID=flatcar");
      node.write("/etc/ssl/certs/.keep", "");
      node.write("/usr/local/share/ca-certificates/image.crt", pem("CLUSTER"));
      node.fake("/usr/sbin/update-ca-certificates");
      const { status, calls } = await node.run("/var/lib/ssl/update-local-ca-certificates.sh");
      assert.deepEqual([status, calls, node.read(copied)], [0, [`update-ca-certificates${options}`], pem("CLUSTER")]);
    });
  }

  it("give the user gardener the ids of a home that outlived /etc", async () => {
    const node = nodeOf({ gardener: "1.154.0" });
    node.write("/etc/sudoers.d/.keep", "");
    node.write("/home/gardener/.keep", "");
    for (const real of ["install", "stat"]) rmSync(`${node.root}/bin/${real}`, { force: true });
    node.fake("stat", "echo 1001 1002");
    node.fake("id", "[ -e /etc/passwd ]");
    node.fake("useradd", ": >/etc/passwd");
    node.fake("getent", "exit 2");
    for (const command of ["groupadd", "install"]) node.fake(command);
    const { status, calls } = await node.run("/var/lib/gardener-user/run.sh");
    assert.deepEqual(
      [status, calls.filter((call) => /^(user|group)add/.test(call))],
      [0, ["groupadd --gid 1002 gardener", "useradd --uid 1001 --gid 1002 gardener"]],
    );
  });

  it("create the user gardener once, with the keys as they are", async () => {
    const key = "ssh-ed25519 AAAA $(id) `id` 100% \\n 'a' \"b\"";
    const node = nodeOf({ facts: { sshPublicKeys: [`${key}\n`, "ssh-rsa OLD\n"] } });
    node.write("/etc/sudoers.d/.keep", "");
    node.fake("id", "[ -d /home/gardener ]");
    node.fake("useradd");
    // Only root could hand a file to that user.
    rmSync(`${node.root}/bin/install`);
    node.fake("install", 'if [ "$1" = -d ]; then mkdir -p "$8"; else cp "$7" "$8"; fi');
    const runs = [await node.run("/var/lib/gardener-user/run.sh"), await node.run("/var/lib/gardener-user/run.sh")];
    assert.deepEqual(
      runs.map(({ status, calls }) => [status, calls.some((call) => call.startsWith("useradd"))]),
      [
        [0, true],
        [0, false],
      ],
    );
    assert.equal(node.read("/home/gardener/.ssh/authorized_keys"), `${key}\nssh-rsa OLD`);
    assert.equal(node.read("/etc/sudoers.d/99-gardener-user"), "gardener ALL=(ALL) NOPASSWD:ALL\n");
  });

  it("start sshd under either of its names, and leave a running one alone", async () => {
    const node = nodeOf();
    const changes = async () =>
      (await callsOfLoop(node, "/var/lib/sshd-ensurer/run.sh")).filter((call) => !call.includes(" is-"));
    node.fake("systemctl", '[[ $* != *is-* && $* != "enable sshd" ]]');
    assert.deepEqual(await changes(), [
      "systemctl unmask sshd",
      "systemctl enable sshd",
      "systemctl enable ssh",
      "systemctl start sshd",
    ]);
    node.fake("systemctl");
    assert.deepEqual(await changes(), []);
  });

  it("mask sshd once, and go on ending its sessions", async () => {
    const node = nodeOf({ provider: { workersSettings: { sshAccess: { enabled: false } } } });
    node.fake(
      "systemctl",
      "case $1 in mask) touch /var/masked ;; is-enabled) [ -e /var/masked ] && echo masked; exit 1 ;; esac",
    );
    node.fake("pkill", "false");
    const calls = (await callsOfLoop(node, "/var/lib/sshd-ensurer/run.sh", 2)).filter((call) => !call.includes(" is-"));
    const endSessions = "pkill -x -P 1 sshd(-session)?";
    assert.deepEqual(calls, ["systemctl disable --now sshd", "systemctl mask --now sshd", endSessions, endSessions]);
  });

  it("restart containerd only when it does not answer", async () => {
    const node = nodeOf(OLD);
    node.fake("systemctl");
    for (const [answer, expected] of [
      ["true", []],
      ["false", ["systemctl restart containerd.service"]],
    ]) {
      node.fake("ctr", answer);
      assert.deepEqual(await callsOfLoop(node, "/opt/bin/health-monitor-containerd", 2), [
        "ctr containers list",
        ...expected,
      ]);
    }
  });

  for (const [title, health, kubectl, restarts] of [
    ["a healthy kubelet", "true", "echo Hostname InternalIP", false],
    ["an API server that is down", "true", "false", false],
    ["a failing health check", "false", "true", true],
    ["a Node without an address", "true", "echo Hostname", true],
  ]) {
    it(`${restarts ? "restart the kubelet" : "do nothing"} on ${title}`, async () => {
      const node = nodeOf(OLD);
      node.write("/var/lib/kubelet/nodename", "node-1");
      node.fake("systemctl");
      node.fake("curl", health);
      node.fake("/opt/bin/kubectl", kubectl);
      const calls = await callsOfLoop(node, "/opt/bin/health-monitor-kubelet", 3);
      assert.match(calls[0], /^curl .*healthz/);
      assert.equal(calls.includes("systemctl restart kubelet.service"), restarts);
    });
  }

  const CRI = '[plugins."io.containerd.grpc.v1.cri"]';
  const REGISTRY = '[plugins."io.containerd.grpc.v1.cri".registry]';
  const OURS = '"/etc/containerd/conf.d/*.toml"';
  for (const [title, before, imports] of [
    ["containerd's default", `imports = []\n${CRI}\n  sandbox_image = "old"\n${REGISTRY}\n  config_path = ""\n`, OURS],
    ["a short file", `${CRI}\n  sandbox_image = "old"\n`, OURS],
    ["a file with imports", `imports = ["a.toml"]\n${CRI}\n  sandbox_image = "old"\n`, `${OURS}, "a.toml"`],
  ]) {
    it(`configure containerd from ${title}, and change nothing the second time`, async () => {
      const node = nodeOf({ gardener: "1.99.0" });
      node.fake("containerd", `printf %s '${before}'`);
      node.fake("systemctl");
      const expected = `imports = [${imports}]\n${CRI}\n  sandbox_image = "registry.k8s.io/pause:3.10"\n${REGISTRY}\n  config_path = "/etc/containerd/certs.d"\n`;
      for (const calls of [["containerd config default", "systemctl daemon-reload"], []]) {
        assert.deepEqual(await node.run("/opt/bin/init-containerd"), { status: 0, output: "", calls });
        assert.equal(node.read("/etc/containerd/config.toml"), expected);
      }
    });
  }
});
