import assert from "node:assert/strict";
import fc from "fast-check";
import { isDisruptive } from "../../features/forecast/plan/forecast";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { planOwnedShoot } from "../../features/nodes/plan/plan-owned";
import { cluster, forecastOf, manifest, secret, set, settled, storedShoot, target } from "./example-seed";

const runs = { seed: 20260101, numRuns: 30 };
const optional = (...values) => fc.constantFrom(undefined, ...values);

const settings = fc.record(
  {
    "pool.name": fc.constantFrom("cpu", "cpu", "007"),
    "pool.machine.type": fc.constantFrom("m5.large", "m5.xlarge"),
    "pool.machine.image.version": fc.constantFrom("1877.4.0", "1877.5.0"),
    "pool.volume": optional({ size: "50Gi" }, { size: "50Gi", type: "gp3", encrypted: true }),
    "pool.dataVolumes": optional([], [{ name: "a", size: "1Gi" }]),
    "pool.providerConfig": optional(
      { volume: { iops: 1, throughput: 2 } },
      { nodeTemplate: { virtualCapacity: { a: 1 } } },
    ),
    "pool.kubernetes": optional({ kubelet: { maxPods: 9 } }, { kubelet: { kubeReserved: {} } }),
    "kubelet.kubeReserved.memory": fc.constantFrom("1Gi", "1024Mi", 1073741824, "1.2Gi"),
    "kubelet.evictionHard": optional({}, { memoryAvailable: "5%" }),
    "kubelet.maxPods": optional(200),
    "spec.kubernetes.kubeProxy.mode": fc.constantFrom("IPVS", "IPTables"),
    "spec.systemComponents.nodeLocalDNS.enabled": fc.boolean(),
  },
  { requiredKeys: [] },
);

const scenario = fc
  .tuple(
    settings,
    settings,
    fc.constantFrom("aws", "gcp", "azure", "openstack", "local", "metal"),
    fc.constantFrom("1.33.4", "1.34.1"),
    fc.constantFrom("v1", "v1+2", "v2"),
    fc.constantFrom("1.100.2", "1.119.2", "1.140.5"),
    fc.constantFrom("1.140.5", "1.149.3"),
    fc.boolean(),
  )
  .map(([given, edit, provider, kubernetes, state, from, to, gate]) => {
    const stored = set({ ...given, "spec.provider.type": provider });
    const edited = storedShoot(stored, set({ ...edit, "spec.kubernetes.version": kubernetes }));
    return { stored: storedShoot(stored), edited, state, from, options: { to, gates: { NewWorkerPoolHash: gate } } };
  })
  .filter(({ stored, edited }) => [stored, edited].every(isAdmitted));

function isAdmitted({ spec }) {
  return spec.provider.workers.every(({ volume, dataVolumes }) => volume || !dataVolumes?.length);
}

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, item]) => [key, reversed(item)]),
  );
}

describe("every forecast", () => {
  it("is followed by none once it has been applied", () => {
    const property = fc.property(scenario, ({ stored, edited, state, from, options }) => {
      const [{ poolHashes }] = forecastOf(settled(stored, state, from), [edited], options).shoots;
      const again = forecastOf(
        [cluster(edited, options.to), ...(poolHashes ? [secret(poolHashes)] : [])],
        [edited],
        options,
      );
      assert.deepEqual([again.pools.map(({ verdict }) => verdict), again.shoots[0].poolHashes], [["none"], poolHashes]);
    });
    fc.assert(property, runs);
  });

  it("is the same whatever the order of fields, objects and manifests", () => {
    const property = fc.property(scenario, ({ stored, edited, state, from, options }) => {
      const live = settled(stored, state, from);
      const shoots = [edited, storedShoot(set({ "metadata.name": "other" }))];
      assert.deepEqual(
        forecastOf(reversed(live).reverse(), reversed(shoots).reverse(), options),
        forecastOf(live, shoots, options),
      );
    });
    fc.assert(property, runs);
  });

  it("gives the same disruptions from a record as from a Cluster, and settles", () => {
    const property = fc.property(scenario, ({ stored, edited, state, from, options }) => {
      const objects = settled(stored, state, from);
      const [live] = liveFleetOf(objects).shoots;
      const plan = (shoot, earlier, settings) => {
        const records = Object.fromEntries(earlier?.wanted.pools.map(({ pool, record }) => [pool.name, record]) ?? []);
        const current = { ...live, poolHashes: earlier ? (earlier.wanted.poolHashes ?? undefined) : live.poolHashes };
        return planOwnedShoot(
          { live: current, manifest: manifest(shoot), records, operatingSystemConfigs: [], adopt: true },
          target(settings),
        );
      };
      const disruptions = ({ pools }) =>
        pools.filter(({ verdict }) => isDisruptive(verdict)).map(({ id, key }) => [id, key]);
      const applied = plan(
        edited,
        plan(stored, undefined, { to: from, gates: { NewWorkerPoolHash: state !== "v1" } }),
        options,
      );
      assert.deepEqual(disruptions(applied.forecast), disruptions(forecastOf(objects, [edited], options)));
      const again = plan(edited, applied, options);
      assert.deepEqual(
        [again.forecast.pools.map(({ verdict }) => verdict), again.wanted.pools],
        [["none"], applied.wanted.pools],
      );
    });
    fc.assert(property, runs);
  });
});
