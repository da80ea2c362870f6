import assert from "node:assert/strict";
import { dnsRecords } from "../../features/garden/plan/dns-records";
import { differingFields } from "../../features/garden/plan/drift";
import { chartSource, upstreamChart } from "../../features/garden/plan/operator-source";
import { observabilityWarning, standingError, whyNotReady } from "../../features/garden/plan/readiness";
import { deployment, edited, exampleGarden, healthy, readyGarden } from "./garden-case";

describe("a Garden's readiness", () => {
  const why = (fields) => whyNotReady(edited(readyGarden(), fields), "1.140.5");

  it("holds by the full rule", () => assert.equal(why({}), undefined));

  const lacking = [
    ["a status", { status: undefined }, /has not started/],
    ["its last change", { "metadata.generation": 5 }, /not seen its last change/],
    ["the new operator", { "status.gardener.version": "v1.140.4" }, /1\.140\.5 has not started.*1\.140\.4/],
    [
      "success",
      { "status.lastOperation": { state: "Error", progress: 7, description: "no bucket" } },
      /7 %.*no bucket/,
    ],
    ["a condition", { "status.conditions": healthy.slice(1) }, /RuntimeComponentsHealthy is not reported/],
    ...healthy.map(({ type }, index) => [
      type,
      { [`status.conditions.${index}`]: { type, status: "Progressing", message: "etcd is down" } },
      new RegExp(`${type} is Progressing: etcd is down`),
    ]),
  ];
  for (const [what, fields, reason] of lacking) it(`waits for ${what}`, () => assert.match(why(fields), reason));

  it("only warns of monitoring", () => {
    const fields = {
      "status.conditions.3": { type: "ObservabilityComponentsHealthy", status: "False", message: "vali" },
    };
    assert.equal(why(fields), undefined);
    assert.match(observabilityWarning(edited(readyGarden(), fields)), /False: vali/);
  });
});

describe("the operator's last error", () => {
  const at = ([state, progress, description = "busy", observedGeneration = 1]) => ({
    status: { observedGeneration, lastOperation: { state, progress, description } },
  });
  const cases = [
    ["stands while the next try begins", ["Processing", 0], "no bucket"],
    ["stands while that comes as far", ["Processing", 40], "no bucket"],
    ["is cured by a try that gets further", ["Processing", 41], undefined],
    ["is cured by success", ["Succeeded", 100], undefined],
    ["is dropped with the spec that caused it", ["Processing", 0, "busy", 2], undefined],
    ["gives way to a newer one", ["Error", 5, "no zone"], "no zone"],
  ];
  for (const [what, next, text] of cases) {
    it(what, () =>
      assert.equal([["Error", 40, "no bucket"], next].map(at).reduce(standingError, undefined)?.text, text),
    );
  }
});

describe("a Garden's drift", () => {
  it("is not what the operator's webhook respells, omits or adds", () => {
    const wanted = { ttl: "1h", size: "1024Mi", cpu: 0.5, gates: {}, zones: [], on: false, list: [{ a: 1 }] };
    const stored = { ttl: "1h0m0s", size: "1Gi", cpu: "500m", list: [{ a: 1, primary: true }], more: 1 };
    assert.deepEqual(differingFields(wanted, stored), []);
  });

  it("is any other value", () => {
    const wanted = { ttl: "1h", size: "1Gi", on: false, list: [1], deep: [{ a: "x" }], gone: "x" };
    const stored = { ttl: "2h0m0s", size: "1G", on: true, list: [1, 2], deep: [{ a: "" }] };
    assert.deepEqual(differingFields(wanted, stored), ["ttl", "size", "on", "list", "deep[0].a", "gone"]);
  });
});

describe("a Garden's DNS records", () => {
  it("cover both API names, the ingress wildcard, and a domain outside it", () => {
    const garden = edited(exampleGarden, {
      "spec.virtualCluster.gardener.gardenerDashboard.domain.name": "ui.example.org",
      "spec.virtualCluster.gardener.gardenerDiscoveryServer.domain.name": "id.ingress.example.org",
    });
    assert.deepEqual(
      dnsRecords(garden, "192.0.2.1").map(({ name }) => name),
      ["api.garden.example.org", "gardener.garden.example.org", "*.ingress.example.org", "ui.example.org"],
    );
  });

  it("have the type of the gateway's address", () => {
    const types = ["192.0.2.1", "2001:db8::1", "lb.example.org"].map((at) => dnsRecords(exampleGarden, at)[0].type);
    assert.deepEqual(types, ["A", "AAAA", "CNAME"]);
  });
});

describe("the operator's chart", () => {
  it("is upstream's at the landscape's version, with that image", () => {
    assert.deepEqual(chartSource({ values: { image: { repository: "mirror/op" } } }, "1.140.5", undefined), {
      chart: upstreamChart,
      version: "v1.140.5",
      releaseName: "gardener-operator",
      values: { image: { repository: "mirror/op", tag: "v1.140.5" } },
    });
  });

  it("gets a version only where its address has none", () => {
    const charts = ["oci://mirror:5000/operator", "oci://mirror/operator:1", "oci://mirror/op@sha256:00", "/chart"];
    const versions = charts.map((chart) => chartSource({ chart, values: {} }, "1.140.5", undefined).version);
    assert.deepEqual(versions, ["v1.140.5", undefined, undefined, undefined]);
  });

  it("keeps the release name that the operator runs under", () => {
    const live = deployment("gardener-operator", "op", { annotations: { "meta.helm.sh/release-name": "operator" } });
    assert.equal(chartSource({ values: {} }, "1.140.5", live).releaseName, "operator");
  });
});
