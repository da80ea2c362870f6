import assert from "node:assert/strict";
import fc from "fast-check";
import { planCredentials } from "../../features/credentials/plan/plan-credentials";
import { encoded, loginKeys, madeUpLogin, type Provider, type Texts } from "../../sandbox/seed/cloud-shoot";

const [legacy, modern] = [{ hasCredentialsRef: false }, { hasCredentialsRef: true }];
const providers = Object.keys(loginKeys) as Provider[];
const stored = (texts: Texts) => new Map(Object.entries(encoded(texts)));

function decide(provider: string, source: Texts, data: Texts, more = {}) {
  const { classes, immutable, workloadIdentity, settings } = {
    classes: [legacy],
    immutable: false,
    workloadIdentity: false,
    settings: {},
    ...more,
  };
  const secret = { namespace: "ns", name: "a", resourceVersion: "1", immutable, data: stored(data), classes };
  const shoot = { namespace: "ns", provider, sourcePath: "ns/cloudprovider", secrets: [secret], faults: [] };
  const plan = planCredentials([{ ...shoot, source: { workloadIdentity, data: stored(source) } }], settings);
  const changes = [...(plan.writes[0]?.changes ?? [])].map(([key, value]) => [key, value && atob(value)]);
  return {
    action: plan.actions[0]?.action,
    changes: Object.fromEntries(changes),
    codes: plan.findings.map(({ code, severity }) => `${severity} ${code}`),
    message: plan.findings[0]?.message ?? "",
  };
}

const outcome = (...args: Parameters<typeof decide>) => {
  const { action, changes, codes } = decide(...args);
  return [action, changes, ...codes];
};

describe("what happens to a class secret", () => {
  for (const provider of providers) {
    const [old, current] = [madeUpLogin(provider, "old"), madeUpLogin(provider, "new")];
    const source = { ...current.source, credentialsFile: "x", userData: "x", ownKey: "x" };
    const warning = ["aws", "gcp", "alicloud"].includes(provider) ? ["warning credentials-outrank-source"] : [];
    const rows: [string, Texts, object, unknown[]][] = [
      ["gains the keys if its class has no reference", {}, {}, ["update", current.inClass]],
      ["is refreshed", old.inClass, {}, ["update", current.inClass]],
      ["is left if current", current.inClass, {}, ["none", {}]],
      ["is refreshed after its class is gone", old.inClass, { classes: [] }, ["update", current.inClass]],
      ["has its leftovers refreshed", old.inClass, { classes: [modern] }, ["update", current.inClass, ...warning]],
      ["has current leftovers judged too", current.inClass, { classes: [modern] }, ["none", {}, ...warning]],
      ["serves the older of two classes", {}, { classes: [modern, legacy] }, ["update", current.inClass, ...warning]],
      ["gains nothing beside a reference", {}, { classes: [modern] }, ["skip", {}, "info credentials-by-reference"]],
      ["gains nothing without a class", {}, { classes: [] }, ["skip", {}, "info credentials-secret-unused"]],
      [
        "is an error if immutable",
        old.inClass,
        { immutable: true },
        ["skip", {}, "error credentials-secret-immutable"],
      ],
      ["may be immutable if current", current.inClass, { immutable: true }, ["none", {}]],
      [
        "needs no keys for a token",
        {},
        { workloadIdentity: true, classes: [modern] },
        ["skip", {}, "info credentials-workload-identity"],
      ],
      [
        "is reported if its class cannot reach the token",
        {},
        { workloadIdentity: true },
        ["skip", {}, "warning credentials-reference-missing"],
      ],
      [
        "has its static keys reported under workload identity",
        old.inClass,
        { workloadIdentity: true },
        ["skip", {}, "warning credentials-static-leftover"],
      ],
    ];
    for (const [title, data, more, expected] of rows) {
      it(`${provider}: ${title}`, () => assert.deepEqual(outcome(provider, source, data, more), expected));
    }

    it(`${provider}: gets nothing from a source in which any key is absent, empty or blank`, () => {
      for (const key of Object.keys(current.source)) {
        const { [key]: _, ...rest } = current.source;
        for (const broken of [rest, { ...rest, [key]: "" }, { ...rest, [key]: " \n" }]) {
          const { action, changes, codes, message } = decide(provider, broken, old.inClass);
          assert.deepEqual([action, changes, codes], ["skip", {}, ["error credentials-source-incomplete"]]);
          assert.ok(message.includes(`no value for ${key},`), message);
        }
      }
    });
  }

  it("changes only the keys that differ", () => {
    const data = { providerAccessKeyId: "id", providerSecretAccessKey: "old" };
    const changes = { providerSecretAccessKey: "new" };
    assert.deepEqual(outcome("aws", { accessKeyID: "id", secretAccessKey: "new" }, data), ["update", changes]);
  });

  it("counts an empty key as a leftover, since the driver takes it", () => {
    const { changes } = decide(
      "gcp",
      { "serviceaccount.json": "{}" },
      { serviceAccountJSON: "" },
      { classes: [modern] },
    );
    assert.deepEqual(changes, { serviceAccountJSON: "{}" });
  });

  it("keeps the spelling of cloudprovider in a secret that uses it", () => {
    const [old, current] = [madeUpLogin("azure", "old"), madeUpLogin("azure", "new")];
    assert.deepEqual(decide("azure", current.source, old.source, { classes: [modern] }).changes, current.source);
    const both = { ...old.inClass, clientSecret: "old" };
    const expected = { ...current.inClass, clientSecret: current.source.clientSecret };
    assert.deepEqual(decide("azure", current.source, both).changes, expected);
  });

  describe("on a change of login", () => {
    const project = { domainName: "d", tenantName: "t" };
    const password = { username: "u", password: "p" };
    const byId = { applicationCredentialID: "i", applicationCredentialSecret: "s" };
    const byName = { applicationCredentialName: "n", applicationCredentialSecret: "s" };
    const moved = (to: Texts, from: Texts) => outcome("openstack", { ...project, ...to }, { ...project, ...from });

    it("openstack loses the keys of the old one", () => {
      assert.deepEqual(moved(byId, password), ["update", { ...byId, username: null, password: null }]);
      assert.deepEqual(moved({ ...byName, username: "u" }, password), ["update", { ...byName, password: null }]);
      const gone = { applicationCredentialID: null, applicationCredentialSecret: null };
      assert.deepEqual(moved(password, byId), ["update", { ...password, ...gone }]);
    });

    it("openstack refuses half a login, and two logins", () => {
      assert.deepEqual(moved(byName, password), ["skip", {}, "error credentials-source-incomplete"]);
      assert.deepEqual(moved({ ...byId, ...password }, password), ["skip", {}, "error credentials-source-ambiguous"]);
    });

    it("openstack takes its endpoint from the source, and keeps it if the source has none", () => {
      assert.deepEqual(moved(password, { ...password, authURL: "a", insecure: "true" }), ["none", {}]);
      const endpoint = { authURL: "b", caCert: "c" };
      assert.deepEqual(moved({ ...password, ...endpoint }, { ...password, authURL: "a" }), ["update", endpoint]);
    });

    it("metal has the old key emptied, and keeps its URL", () => {
      const data = { metalAPIKey: "k", metalAPIHMac: "", metalAPIURL: "a" };
      const changes = { metalAPIKey: "", metalAPIHMac: "h" };
      assert.deepEqual(outcome("metal", { metalAPIHMac: "h", metalAPIURL: "b" }, data), ["update", changes]);
      const both = { metalAPIHMac: "h", metalAPIKey: "k" };
      assert.deepEqual(outcome("metal", both, data), ["skip", {}, "error credentials-source-ambiguous"]);
    });
  });

  describe("of another provider", () => {
    it("is an error without a mapping", () => {
      for (const provider of ["hcloud", "constructor"]) {
        assert.deepEqual(outcome(provider, { a: "1" }, {}), ["skip", {}, "error credentials-provider-unknown"]);
      }
    });

    it("follows the mapping from the landscape file", () => {
      const settings = { hcloud: { keys: { token: "hcloudToken" }, optionalKeys: { otp: "hcloudOtp" } } };
      const changes = { hcloudToken: "t", hcloudOtp: null };
      assert.deepEqual(outcome("hcloud", { token: "t" }, { hcloudOtp: "o" }, { settings }), ["update", changes]);
      assert.deepEqual(decide("hcloud", { otp: "o" }, {}, { settings }).codes, ["error credentials-source-incomplete"]);
    });

    it("is left alone if the landscape file says so", () => {
      const expected = ["skip", {}, "info credentials-provider-excluded"];
      assert.deepEqual(outcome("local", {}, {}, { settings: { local: false } }), expected);
    });
  });

  it("is up to date after one write, whatever it and its source held", () => {
    const extra = ["metalAPIHMac", "applicationCredentialID", "applicationCredentialSecret", "authURL"];
    const cases = fc.constantFrom(...providers).chain((provider) => {
      const texts = fc.dictionary(
        fc.constantFrom(...loginKeys[provider].flat(), ...extra),
        fc.constantFrom("", "a", "b"),
      );
      return fc.tuple(fc.constant(provider), texts, texts, fc.subarray([legacy, modern]));
    });
    const settles = fc.property(cases, ([provider, overrides, data, classes]) => {
      const source = { ...madeUpLogin(provider, "new").source, ...overrides };
      const { action, changes } = decide(provider, source, data, { classes });
      const after = Object.entries<string | null>({ ...data, ...changes }).filter(([, value]) => value !== null);
      const next = decide(provider, source, Object.fromEntries(after) as Texts, { classes });
      assert.equal(next.action, action === "skip" ? "skip" : "none");
    });
    fc.assert(settles, { seed: 1, numRuns: 500 });
  });
});
