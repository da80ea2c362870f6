import assert from "node:assert/strict";
import { renderPoolConfigs } from "../../../features/nodes/plan/content/render-pool-configs";
import { exampleInput, findingsOf, kubeletConfigOf, render, SYSCTLS, textAt, unitNamed, yamlAt } from "./example-pool";

const agentConfig = (spec) => yamlAt(spec, spec.files.find(({ path }) => /node-agent\/config/.test(path)).path);

describe("node configuration from Gardener 1.150", () => {
  const shared = (sysctls) => ({ workersSettings: { sysctls } });

  it("takes the Shoot's sysctls from 1.155, unless the pool has any of its own", () => {
    const provider = shared({ "vm.swappiness": "10" });
    const written = (gardener, sysctls) =>
      textAt(render({ gardener, provider, pool: { sysctls } }).reconcile, SYSCTLS).match(/^vm\.(swap|dirty).*/gm);
    assert.deepEqual(written("1.155.2"), ["vm.swappiness = 10"]);
    assert.deepEqual(written("1.155.2", { "vm.dirty_ratio": "5" }), ["vm.dirty_ratio = 5"]);
    assert.equal(written("1.154.0"), null);
  });

  it("checks those where they are written", () => {
    const [{ code, message }] = findingsOf({ gardener: "1.155.2", provider: shared({ "vm.a": "1\nvm.b = 2" }) });
    assert.equal(code, "sysctl-invalid");
    assert.match(message, /^spec\.provider\.workersSettings\.sysctls/);
  });

  it("reserves process ids from 1.153", () => {
    const pid = (gardener, kubeReserved) => kubeletConfigOf({ gardener, kubelet: { kubeReserved } }).kubeReserved.pid;
    assert.deepEqual([pid("1.150.0"), pid("1.153.1"), pid("1.153.1", { pid: "5k" })], [undefined, "20k", "5k"]);
  });

  it("labels both configs with further runtimes from 1.153", () => {
    const pool = { cri: { name: "containerd", containerRuntimes: [{ type: "gvisor" }] } };
    const labelled = (gardener) => {
      const { provision, reconcile } = renderPoolConfigs(exampleInput({ gardener, pool }));
      return [provision, reconcile].map(({ labels }) => labels["containerruntime.worker.gardener.cloud/gvisor"]);
    };
    assert.deepEqual([...labelled("1.150.0"), ...labelled("1.153.1")], [undefined, undefined, "true", "true"]);
  });

  it("tells the agent its first IP family from 1.154", () => {
    const prefers = (gardener, ipFamilies) => {
      const services = ipFamilies[0] === "IPv6" ? "fd00:10::/112" : "100.64.0.0/13";
      const { provision } = render({ gardener, spec: { networking: { services, ipFamilies } } });
      return agentConfig(provision).controllers.operatingSystemConfig.preferIPv6;
    };
    assert.deepEqual(
      [prefers("1.153.1", ["IPv6"]), prefers("1.154.0", ["IPv6"]), prefers("1.154.0", ["IPv4"])],
      [undefined, true, false],
    );
  });

  it("gives a control plane pool the ordinary address at 1.155, hourly tokens and the endpoints file", () => {
    const { apiServer, bootstrap, controllers } = agentConfig(
      render({ gardener: "1.155.2", pool: { controlPlane: {} } }).reconcile,
    );
    assert.deepEqual(
      [apiServer.server, bootstrap, controllers.token.syncPeriod],
      ["https://api.shop.dev.internal.example.com", { controlPlaneNodesEndpoints: { enabled: true } }, "1h0m0s"],
    );
  });

  it("restores the SSH user at boot from 1.154", () => {
    const atBoot = (gardener) =>
      /WantedBy/.test(unitNamed(render({ gardener }).reconcile, "gardener-user.service").content);
    assert.deepEqual([atBoot("1.153.1"), atBoot("1.154.0")], [false, true]);
  });
});
