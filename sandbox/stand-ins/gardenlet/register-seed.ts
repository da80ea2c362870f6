import type { KubeClient } from "../../../cluster/kube-client";
import type { KubeObject } from "../../../objects/kube-object";
import type { Furnisher } from "../../garden/furnisher";
import { gardenKinds } from "../../garden/kinds";

/** A Seed with the least that Gardener admits, on networks that Shoots are unlikely to use. */
export async function registerSeed(furnisher: Furnisher, name: string): Promise<KubeObject> {
  await Promise.all(["ControlPlane", "DNSRecord"].map((kind) => furnisher.register(kind, "local")));
  const provider = { type: "local", credentialsRef: await furnisher.secret("garden", "dns") };
  const leases = "gardener-system-seed-lease";
  await furnisher.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: leases } });
  await furnisher.apply({
    apiVersion: "coordination.k8s.io/v1",
    kind: "Lease",
    metadata: { namespace: leases, name },
    spec: { holderIdentity: name, renewTime: new Date().toISOString().replace("Z", "000Z") },
  });
  return furnisher.apply({
    apiVersion: gardenKinds.seed.apiVersion,
    kind: gardenKinds.seed.kind,
    metadata: { name },
    spec: {
      provider: { type: "local", region: "local", zones: ["a", "b", "c"] },
      dns: {
        provider,
        internal: { ...provider, domain: "internal.sandbox.example" },
        defaults: [{ ...provider, domain: "sandbox.example" }],
      },
      ingress: { domain: `ingress.${name}.sandbox.example`, controller: { kind: "nginx" } },
      networks: {
        nodes: "198.18.0.0/20",
        pods: "198.18.128.0/17",
        services: "198.19.0.0/17",
        shootDefaults: { pods: "100.96.0.0/11", services: "100.64.0.0/13" },
      },
    },
  });
}

export async function reportSeed(garden: KubeClient, name: string, version: string): Promise<void> {
  const conditions = ["GardenletReady", "SeedSystemComponentsHealthy"].map((type) => condition(type, true));
  const status = { gardener: identity(version), conditions, observedGeneration: 1 };
  await garden.mergePatch(gardenKinds.seed, { name }, { status }, "status");
}

export function identity(version: string): { id: string; name: string; version: string } {
  return { id: "stand-in", name: "stand-in-gardenlet", version: `v${version}` };
}

export function condition(type: string, holds: boolean): object {
  const times = { lastTransitionTime: timestamp(), lastUpdateTime: timestamp() };
  const message = `The stand-in gardenlet's check ${holds ? "passes" : "fails"}.`;
  return { type, status: holds ? "True" : "False", reason: "StandIn", message, ...times };
}

/** The API keeps whole seconds. */
export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, "");
}
