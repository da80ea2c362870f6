import assert from "node:assert/strict";
import { convertEncryption } from "../../features/migration/plan/encryption";
import { createEncryptionKey, encryptionConfiguration, secret } from "../../sandbox/migration/legacy-objects";
import { planMigration } from "./legacy-case";

const kube = "spec.virtualCluster.kubernetes.kubeAPIServer.encryptionConfig";
const gardener = "spec.virtualCluster.gardener.gardenerAPIServer.encryptionConfig";
const [current, old] = [createEncryptionKey("current"), createEncryptionKey("old")];
const shootStates = "shootstates.core.gardener.cloud";
const shoots = "shoots.core.gardener.cloud";

function plan({ ofKube = undefined, ofGardener = undefined, version = "1.140.5", ...more }) {
  const image = { "spec.template.spec.containers.0.image": `example.org/apiserver:v${version}` };
  const holding = (name, key, text) => text && { [`Secret/${name}`]: secret(name, { [key]: text }) };
  const changes = {
    "Deployment/gardener-apiserver": image,
    ...holding("garden-kube-apiserver-encryption", "config.yaml", ofKube),
    ...holding("gardener-apiserver-encryption-config", "encryption-config.yaml", ofGardener),
  };
  return planMigration({ changes, version, ...more });
}

const fixOf = ({ findings }, wanted) => findings.find(({ code }) => code === wanted).fix;

describe("a legacy garden's encryption", () => {
  describe("of further resources", () => {
    const ofKube = encryptionConfiguration(["secrets", "configmaps.", "widgets.example.org"], current);
    const ofGardener = encryptionConfiguration([shootStates, shoots], old);

    it("moves if the Garden lists them", async () => {
      const garden = {
        [`${kube}.resources`]: ["configmaps", "widgets.example.org", "events"],
        [`${gardener}.resources`]: [shoots],
      };
      assert.deepEqual((await plan({ ofKube, ofGardener, garden })).errors, []);
    });

    it("is refused with the field and the names that it lacks", async () => {
      const { findings } = await plan({ ofKube, ofGardener, garden: { [`${kube}.resources`]: ["configmaps."] } });
      assert.deepEqual(
        findings.filter(({ severity }) => severity === "error").map(({ subject, fix }) => [subject, fix]),
        [
          [`${kube}.resources`, "Set it to include [widgets.example.org]."],
          [`${gardener}.resources`, `Set it to include [${shoots}].`],
        ],
      );
    });

    it("does not count what a server names and the other one stores", async () => {
      const both = encryptionConfiguration([shootStates, "secrets", "configmaps"], old);
      assert.deepEqual((await plan({ ofGardener: both })).errors, []);
    });

    for (const wildcard of ["*.*", "*.", "*.apps"]) {
      it(`is refused for ${wildcard}, which a Garden cannot say`, async () => {
        const result = await plan({ ofKube: encryptionConfiguration(wildcard, current) });
        assert.match(fixOf(result, "extra-encrypted-resources"), /takes no wildcard/);
      });
    }
  });

  for (const provider of ["aesgcm", "secretbox"]) {
    describe(`with ${provider}`, () => {
      const ofKube = encryptionConfiguration("secrets", { ...current, provider });
      const ofGardener = encryptionConfiguration(shootStates, { ...old, provider });
      const garden = { [`${kube}.provider.type`]: provider, [`${gardener}.provider.type`]: provider };
      const version = "1.141.0";

      it("moves from Gardener 1.141 on", async () => {
        assert.deepEqual((await plan({ ofKube, ofGardener, garden, version })).errors, []);
        assert.match(fixOf(await plan({ ofKube, ofGardener, garden }), "encryption-unusable"), /Gardener 1\.141 first/);
      });

      it("needs that type for both servers", async () => {
        const one = await plan({ ofKube, ofGardener, version, garden: { [`${kube}.provider.type`]: provider } });
        assert.ok(fixOf(one, "encryption-unusable").startsWith(`Set ${gardener}.provider.type to ${provider}.`));
        assert.deepEqual((await plan({ ofKube, garden, version })).errors, ["encryption-unusable"]);
      });
    });
  }

  describe("with several keys", () => {
    const ofKube = encryptionConfiguration("secrets", current, old);
    const kms = { kms: { name: "vault" } };
    const own = { aescbc: { keys: [current] } };
    const withProviders = (...providers) => JSON.stringify({ resources: [{ resources: ["secrets"], providers }] });

    it("moves once the one in use is named, with a warning", async () => {
      assert.match(fixOf(await plan({ ofKube }), "encryption-unusable"), /migrateFrom\.keyInUse\.kube-apiserver/);
      const { errors, warnings } = await plan({ ofKube, from: { keyInUse: { "kube-apiserver": "current" } } });
      assert.deepEqual([errors, warnings.includes("encryption-keys-dropped")], [[], true]);
    });

    it("keeps that key alone, also beside a KMS that only decrypts", () => {
      for (const [text, dropped] of [
        [ofKube, "old"],
        [withProviders({ aescbc: { keys: [current, old] } }), "old"],
        [withProviders({ identity: {} }, { aescbc: { keys: [old, current] } }), "old"],
        [withProviders(own, kms), "vault"],
      ]) {
        assert.deepEqual(convertEncryption(text, "current").value, {
          key: { provider: "aescbc", ...current },
          resources: ["secrets"],
          dropped: [dropped],
        });
      }
    });

    const faults = [
      ["a key that only decrypts", ofKube, "old", "writes new rows with the key current, and not with old"],
      ["a name that it lacks", ofKube, "key1", "has no key named key1"],
      ["a name in plain text", withProviders({ identity: {} }), "key1", "has no key named key1"],
      ["a KMS that writes", withProviders(kms, own), "current", "uses KMS, whose key cannot be imported"],
      [
        "a name that two providers have",
        withProviders(own, { secretbox: { keys: [current] } }),
        "current",
        "has 2 keys named current, but only one can be imported",
      ],
    ];
    for (const [what, text, name, fault] of faults) {
      it(`refuses ${what}`, () => assert.deepEqual(convertEncryption(text, name), { fault }));
    }
  });
});
