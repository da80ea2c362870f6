import assert from "node:assert/strict";
import { nodeSettingsSchema } from "../../../config/node-settings";
import { accessSecrets } from "../../../features/nodes/plan/content/access-secrets";
import { toWireSpec } from "../../../features/nodes/plan/content/osc-spec";
import { registryCaObjects } from "../../../features/nodes/plan/content/registry-ca-objects";
import { renderPoolConfigs } from "../../../features/nodes/plan/content/render-pool-configs";
import { exampleInput, fileAt, KUBELET_CONFIG, pem, render, SYSCTLS, textAt, unitNamed, yamlAt } from "./example-pool";

const AGENT = "/var/lib/gardener-node-agent";
const ROOTS = "/etc/pki/trust/anchors/ROOTcerts.pem";
const OLD = { gardener: "1.50.2", kubernetes: "1.23.6" };
const names = (spec) => spec.units.map(({ name }) => name);
const agentConfig = (spec) => yamlAt(spec, spec.files.find(({ path }) => path.endsWith(".yaml")).path);
const images = (spec) => spec.files.flatMap(({ content }) => content.imageRef?.image ?? []);

describe("the layout of each Gardener version", () => {
  for (const [gardener, gates, first] of [
    ["1.84.3", { UseGardenerNodeAgent: true }, "cloud-config-downloader.service"],
    ["1.85.0", {}, "cloud-config-downloader.service"],
    ["1.85.0", { UseGardenerNodeAgent: true }, "gardener-node-init.service"],
    ["1.89.0", {}, "gardener-node-init.service"],
    ["1.89.0", { UseGardenerNodeAgent: false }, "cloud-config-downloader.service"],
    ["1.90.0", { UseGardenerNodeAgent: false }, "gardener-node-init.service"],
  ]) {
    it(`${gardener} with ${JSON.stringify(gates)} boots with ${first}`, () => {
      assert.equal(names(render({ gardener, gates }).provision)[0], first);
    });
  }

  it("names the agent's configuration as its binary expects", () => {
    for (const [options, file, flag] of [
      [{ gardener: "1.124.3" }, "config.yaml", `--config=${AGENT}/config.yaml`],
      [{ gardener: "v1.125.0" }, "config-v1.125.0.yaml", `--config-dir=${AGENT}`],
      [{ settings: { agentVersion: "1.140.5-corp.1" } }, "config-v1.140.5-corp.1.yaml", `--config-dir=${AGENT}`],
    ]) {
      const { provision, reconcile } = render(options);
      assert.ok(fileAt(provision, `${AGENT}/${file}`) && fileAt(reconcile, `${AGENT}/${file}`));
      assert.ok(textAt(provision, `${AGENT}/init.sh`).endsWith(` bootstrap ${flag}\n`));
      assert.ok(unitNamed(reconcile, "gardener-node-agent.service").content.includes(` ${flag}\n`));
    }
  });

  it("gives the agent a shared token or its machine's name, never both", () => {
    for (const [gardener, gates, byName] of [
      ["1.100.2", { NodeAgentAuthorizer: true }, false],
      ["1.109.0", { NodeAgentAuthorizer: true }, true],
      ["1.115.0", {}, false],
      ["1.116.0", {}, true],
      ["1.122.0", { NodeAgentAuthorizer: false }, false],
      ["1.123.0", { NodeAgentAuthorizer: false }, true],
    ]) {
      const { provision } = render({ gardener, gates });
      const token = [{ secretName: "gardener-node-agent", path: `${AGENT}/credentials/token` }];
      assert.equal(fileAt(provision, `${AGENT}/machine-name`) !== undefined, byName, gardener);
      assert.deepEqual(agentConfig(provision).controllers.token.syncConfigs, byName ? undefined : token);
      const secrets = accessSecrets("ns", exampleInput({ gardener, gates }).behaviour, gates);
      assert.deepEqual(
        secrets.map(({ metadata }) => metadata.name),
        byName ? [] : ["shoot-access-gardener-node-agent"],
      );
    }
  });

  it("asks for the downloader's token", () => {
    assert.deepEqual(accessSecrets("shoot--dev--shop", exampleInput(OLD).behaviour), [
      {
        apiVersion: "v1",
        kind: "Secret",
        type: "Opaque",
        metadata: {
          name: "shoot-access-cloud-config-downloader",
          namespace: "shoot--dev--shop",
          labels: { "resources.gardener.cloud/purpose": "token-requestor" },
          annotations: {
            "serviceaccount.resources.gardener.cloud/name": "cloud-config-downloader",
            "serviceaccount.resources.gardener.cloud/namespace": "kube-system",
            "serviceaccount.resources.gardener.cloud/token-expiration-duration": "720h",
            "token-requestor.resources.gardener.cloud/target-secret-name": "cloud-config-downloader",
            "token-requestor.resources.gardener.cloud/target-secret-namespace": "kube-system",
          },
        },
      },
    ]);
  });

  it("runs docker in an old pool without cri, and containerd in a new one", () => {
    const docker = render({ ...OLD, pool: { cri: undefined } }).reconcile;
    assert.equal(docker.criConfig, undefined);
    assert.deepEqual(
      names(docker).filter((name) => /docker|containerd/.test(name)),
      ["docker-monitor.service", "docker-logrotate.service", "docker-logrotate.timer"],
    );
    assert.equal(
      render({ pool: { cri: undefined } }).reconcile.criConfig.containerd.sandboxImage,
      "registry.k8s.io/pause:3.10",
    );
  });

  it("skips a pool without an image where Gardener does", () => {
    const skipped = renderPoolConfigs(exampleInput({ ...OLD, pool: { machine: { type: "m5.large" } } }));
    const codes = skipped.findings.map(({ code, severity }) => `${severity} ${code}`);
    assert.deepEqual(
      [skipped.provision, skipped.reconcile, codes],
      [undefined, undefined, ["warning pool-without-image"]],
    );
  });

  it("mounts a data volume, and tells the agent its size", () => {
    const pool = {
      kubeletDataVolumeName: "b",
      dataVolumes: [
        { name: "a", size: "1Gi" },
        { name: "b", size: "50Gi" },
      ],
    };
    const { provision, reconcile } = render({ pool });
    assert.deepEqual(agentConfig(provision).bootstrap, { kubeletDataVolumeSize: 50 * 2 ** 30 });
    assert.equal(names(reconcile)[0], "var-lib-kubelet.mount");
    assert.ok(names(render({ ...OLD, pool }).reconcile).includes("var-lib.mount"));
  });

  it("keeps sshd off, and hands out no key, without SSH access", () => {
    const { provision, reconcile } = render({ provider: { workersSettings: { sshAccess: { enabled: false } } } });
    assert.deepEqual(names(provision), ["gardener-node-init.service"]);
    assert.doesNotMatch(JSON.stringify(reconcile), /gardener-user|ssh-ed25519/);
    assert.match(textAt(reconcile, "/var/lib/sshd-ensurer/run.sh"), /systemctl mask/);
  });

  it("sets sysctls by pool, kube-proxy and kubelet", () => {
    const pool = { sysctls: { "net.core.somaxconn": "1024", "vm.swappiness": "10\n" } };
    const spec = { kubernetes: { kubeProxy: { enabled: false } } };
    const text = textAt(render({ pool, spec, kubelet: { protectKernelDefaults: false } }).reconcile, SYSCTLS);
    assert.deepEqual(text.match(/^.*(somaxconn|swappiness|conntrack|overcommit).*$/gm), [
      "net.core.somaxconn = 1024",
      "net.netfilter.nf_conntrack_max = 1048576",
      "vm.swappiness = 10",
    ]);
  });

  it("points a control plane pool at its own API server", () => {
    const { provision, reconcile } = render({ gardener: "1.149.3", pool: { controlPlane: {} } });
    const config = yamlAt(reconcile, KUBELET_CONFIG);
    for (const spec of [provision, reconcile])
      assert.equal(agentConfig(spec).apiServer.server, "https://localhost:443");
    assert.equal(config.staticPodPath, "/etc/kubernetes/manifests");
    assert.deepEqual(config.registerWithTaints[0], {
      key: "node-role.kubernetes.io/control-plane",
      effect: "NoSchedule",
    });
  });

  it("tells an in-place pool its versions, and its own rotation time while its rollout is pending", () => {
    const pendingWorkersRollouts = [{ name: "cpu", lastInitiationTime: "2025-01-01T02:00:00+02:00" }];
    const certificateAuthorities = { lastInitiationTime: "2026-01-01T00:00:00Z", pendingWorkersRollouts };
    const status = { credentials: { rotation: { certificateAuthorities } } };
    const { provision, reconcile } = render({ pool: { updateStrategy: "ManualInPlaceUpdate" }, status });
    assert.deepEqual(reconcile.inPlaceUpdates, {
      kubelet: "1.33.4",
      operatingSystemVersion: "1877.4.0",
      credentialsRotation: {
        certificateAuthorities: { lastInitiationTime: "2025-01-01T00:00:00Z" },
        serviceAccountKey: {},
      },
    });
    assert.equal(provision.inPlaceUpdates, undefined);
    assert.equal(render({ status }).reconcile.inPlaceUpdates, undefined);
  });

  it("encodes on the wire only what is marked b64", () => {
    const wire = toWireSpec(render({ facts: { sshPublicKeys: ["ssh-rsa AAAA zoë"] } }).provision);
    const data = (path) => fileAt(wire, path).content.inline.data;
    assert.equal(data(`${AGENT}/credentials/bootstrap-token`), "<<BOOTSTRAP_TOKEN>>");
    assert.equal(data("/var/lib/gardener-user-authorized-keys"), "c3NoLXJzYSBBQUFBIHpvw6s=");
  });
});

describe("a pool's CA bundle", () => {
  it("is the shared one and its own, once, whatever was rendered before", () => {
    for (const versions of [{}, OLD]) {
      const input = exampleInput({ ...versions, cloudProfile: { caBundle: pem("PROFILE") } });
      const bundleOf = (caBundle) =>
        textAt(renderPoolConfigs({ ...input, pool: { ...input.pool, caBundle } }).reconcile.spec, ROOTS);
      const shared = `${pem("PROFILE")}\n${pem("CLUSTER")}`;
      assert.deepEqual([pem("A"), pem("B"), undefined, pem("PROFILE")].map(bundleOf), [
        `${shared}\n${pem("A")}`,
        `${shared}\n${pem("B")}`,
        shared,
        shared,
      ]);
    }
  });

  it("stays out of the user data", () => {
    const { provision, reconcile } = render({ gardener: "1.149.3", pool: { caBundle: pem("A") } });
    assert.deepEqual(agentConfig(provision).apiServer.caFile, `${AGENT}/cluster-ca.crt`);
    assert.equal(textAt(provision, `${AGENT}/cluster-ca.crt`), pem("CLUSTER"));
    assert.equal(textAt(reconcile, `${AGENT}/cluster-ca.crt`), `${pem("CLUSTER")}\n${pem("A")}`);
  });
});

describe("the landscape's node settings", () => {
  const logging = { shootPurposes: ["evaluation"] };

  it("move every image to a private registry", () => {
    const specs = render({ settings: { registry: "mirror.example.com:5000/up", logging } });
    assert.deepEqual(images(specs.reconcile), [
      "mirror.example.com:5000/up/gardener-project/releases/hyperkube:v1.33.4",
      "mirror.example.com:5000/up/gardener-project/releases/gardener/node-agent:v1.140.5",
      "mirror.example.com:5000/up/gardener-project/releases/gardener/observability/opentelemetry-collector:v0.0.1",
    ]);
    assert.doesNotMatch(JSON.stringify(specs), /pkg\.dev|registry\.k8s\.io/);
  });

  it("replace single images, and keep the default tag unless one is given", () => {
    const nodeAgent = `localhost:5001/agent@sha256:${"a".repeat(64)}`;
    const chosen = { nodeAgent, hyperkube: "a.example:443/kube", pause: "a.example/pause" };
    const { reconcile } = render({ settings: { registry: "b.example", images: chosen } });
    assert.deepEqual(images(reconcile), ["a.example:443/kube:v1.33.4", nodeAgent]);
    assert.equal(reconcile.criConfig.containerd.sandboxImage, "a.example/pause:3.10");
  });

  it("refuse an image that is not only a name", () => {
    const tails = ["\n", "\nExecStart=x", " x", "'", '"', "$HOME", "%n", "\\", "|", "&", ";", "`"];
    for (const settings of [
      ...tails.flatMap((tail) => [{ images: { pause: `a.example/p${tail}` } }, { registry: `a.example${tail}` }]),
      { images: { pause: "library/pause" } },
      { images: { hyperkube: "a.example/kube:v1.33.4" } },
      { registry: "https://a.example" },
      { registryCABundle: "ca.pem" },
      { registryCABundle: `${pem("A")}-----BEGIN RSA PRIVATE KEY-----` },
    ]) {
      assert.equal(nodeSettingsSchema.safeParse(settings).success, false, JSON.stringify(settings));
    }
  });

  it("bring a registry's CA by ConfigMap where Gardener has one, and else in the user data", () => {
    const settings = { registryCABundle: pem("REGISTRY") };
    const path = "/var/lib/ca-certificates-local/registry-ca.crt";
    for (const [gardener, inUserData, kinds] of [
      ["1.148.0", pem("REGISTRY"), []],
      ["1.149.3", undefined, ["ConfigMap", "Role", "RoleBinding"]],
    ]) {
      const { provision, reconcile } = render({ gardener, settings });
      assert.equal(textAt(provision, path), inUserData);
      assert.equal(textAt(reconcile, path), pem("REGISTRY"));
      assert.doesNotMatch(provision.units[0].content, /Requires=/);
      assert.deepEqual(
        registryCaObjects(exampleInput({ gardener }).behaviour, settings).map(({ kind }) => kind),
        kinds,
      );
    }
  });

  for (const [options, shipper, target] of [
    [OLD, "promtail", "https://l-dev--shop.ingress.seed.example.com/loki/api/v1/push"],
    [{ gardener: "1.135.0" }, "valitail", "https://v-dev--shop.ingress.seed.example.com/vali/api/v1/push"],
    [
      { gates: { OpenTelemetryCollector: false } },
      "valitail",
      "https://v-dev--shop.ingress.seed.example.com/vali/api/v1/push",
    ],
    [{}, "opentelemetry-collector", "otc-dev--shop.ingress.seed.example.com:443"],
  ]) {
    it(`ship logs with ${shipper} for ${JSON.stringify(options)}`, () => {
      const { reconcile } = render({ ...options, settings: { logging } });
      const config = yamlAt(reconcile, `/var/lib/${shipper}/config/config`);
      assert.equal(config.client?.url ?? config.exporters.otlp.endpoint, target);
      if (options === OLD) return;
      const token = { secretName: `gardener-${shipper}`, path: `/var/lib/${shipper}/auth-token` };
      assert.deepEqual(agentConfig(reconcile).controllers.token.syncConfigs, [token]);
    });
  }

  it("ship no logs of a shoot with another purpose", () => {
    assert.deepEqual(render({ spec: { purpose: "production" }, settings: { logging } }), render());
  });
});
