import assert from "node:assert/strict";
import fc from "fast-check";
import { load } from "js-yaml";
import { parse } from "yaml";
import { yamlText } from "../../../features/nodes/plan/content/formats";
import { oscSpecSchema, toWireSpec } from "../../../features/nodes/plan/content/osc-spec";
import { renderPoolConfigs } from "../../../features/nodes/plan/content/render-pool-configs";
import { kubernetesYaml } from "../../../input/yaml-dialect";
import {
  everyLayout,
  exampleInput,
  KUBELET_CONFIG,
  kubeletFlagsIn,
  render,
  SYSCTLS,
  textAt,
  yamlAt,
} from "./example-pool";

/** What the seed's admission webhook and the CRD ask of a spec, and what extensions and running nodes rely on. */
function assertValid(spec) {
  const { type, purpose, units, files, criConfig } = toWireSpec(spec);
  const paths = new Set(files.map(({ path }) => path));
  assert.ok(type);
  assert.equal(paths.size, files.length, "a path is used twice");
  assert.equal(new Set(units.map(({ name }) => name)).size, units.length, "a unit is named twice");
  for (const path of units.flatMap(({ filePaths = [] }) => filePaths)) assert.ok(paths.has(path), path);
  for (const { path, content } of files) {
    const { transmitUnencoded, ...sources } = content;
    const { inline, secretRef, imageRef } = sources;
    assert.equal(Object.keys(sources).length, 1, path);
    assert.ok(
      inline?.data || (secretRef?.name && secretRef.dataKey) || (imageRef?.image && imageRef.filePathInImage),
      path,
    );
    assert.ok(!(purpose === "provision" ? imageRef : transmitUnencoded), path);
    assert.doesNotMatch(imageRef?.image ?? "", /undefined/);
  }
  if (criConfig?.containerd) assert.ok(purpose === "reconcile" && criConfig.containerd.sandboxImage);
}

const AMBIGUOUS = ["yes", "on", "N", "null", "0644", "0X1F", "1_000", "1e3", "1.30", "2025-03-04", "true"];
const awkward = fc.string({ unit: fc.constantFrom(..."ab1 .-_\n\r\t'\"$%\\`#=:,é\u2028"), maxLength: 6 });
const mostlyHarmless = fc.oneof({ weight: 5, arbitrary: fc.constantFrom("a", "b.c", ...AMBIGUOUS) }, awkward);

describe("every rendered spec", () => {
  it("is valid in each layout, and holds only what JSON can", () => {
    for (const options of everyLayout()) {
      for (const spec of Object.values(render(options))) {
        assertValid(spec);
        if (options.settings) assert.deepEqual(oscSpecSchema.parse(JSON.parse(JSON.stringify(spec))), spec);
      }
    }
  });

  it("is valid and holds the user's text as it was, or there is an error", () => {
    const texts = fc.record({
      minor: fc.integer({ min: 97, max: 149 }),
      key: mostlyHarmless,
      value: mostlyHarmless,
      sysctl: awkward,
      comment: fc.oneof(mostlyHarmless, awkward),
    });
    const outcomes = { rendered: 0, refused: 0 };
    const property = fc.property(texts, ({ minor, key, value, sysctl, comment }) => {
      const sshKey = `ssh-ed25519 AAAA ${comment}`;
      const pool = {
        labels: { [key]: value },
        taints: [{ key, value, effect: "NoExecute" }],
        sysctls: { "x.y": sysctl },
      };
      const input = exampleInput({ gardener: `1.${minor}.0`, pool, facts: { sshPublicKeys: [sshKey] } });
      const { provision, reconcile, findings } = renderPoolConfigs(input);
      outcomes[reconcile ? "rendered" : "refused"]++;
      if (!reconcile) return assert.ok(findings.some(({ severity }) => severity === "error"));
      assertValid(provision.spec);
      assertValid(reconcile.spec);
      assert.ok(kubeletFlagsIn(reconcile.spec).includes(`--node-labels=${key}=${value}`));
      assert.doesNotMatch(key + value, /[\s"'$%\\,=]/);
      const [taint] = yamlAt(reconcile.spec, KUBELET_CONFIG).registerWithTaints;
      assert.deepEqual({ value: "", ...taint }, pool.taints[0]);
      assert.equal(textAt(reconcile.spec, SYSCTLS).split("\n").at(-2), `x.y = ${sysctl.trim()}`);
      assert.deepEqual(textAt(reconcile.spec, "/var/lib/gardener-user-authorized-keys").split(/[\r\n]/), [
        sshKey.trim(),
      ]);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
    assert.ok(outcomes.rendered > 40 && outcomes.refused > 40, JSON.stringify(outcomes));
  });

  it("does not depend on the order of a manifest's maps", () => {
    const [forwards, backwards] = [
      ["a", "B"],
      ["B", "a"],
    ].map((keys) => {
      const mapOf = (value) => Object.fromEntries(keys.map((key) => [key, value]));
      return JSON.stringify(
        render({ pool: { labels: mapOf("1"), sysctls: mapOf("1") }, kubelet: { featureGates: mapOf(true) } }),
      );
    });
    assert.equal(forwards, backwards);
  });

  it("has YAML in which text stays text, for Kubernetes and for YAML 1.1 and 1.2", () => {
    const numberLike = fc.string({ unit: fc.constantFrom(..."0179_.:+-eExXob"), maxLength: 5 });
    const property = fc.property(fc.oneof(fc.constantFrom(...AMBIGUOUS), numberLike, awkward), (text) => {
      const yaml = yamlText({ text });
      for (const read of [load(yaml, { schema: kubernetesYaml }), parse(yaml, { version: "1.1" }), parse(yaml)]) {
        assert.deepEqual(read, { text });
      }
    });
    fc.assert(property, { seed: 5, numRuns: 400 });
  });
});
