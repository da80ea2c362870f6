import { all } from "@pulumi/pulumi";
import { MachineClassCredentials } from "../components/machine-class-credentials";
import type { CredentialsWork } from "../features/credentials/section";
import type { Finding } from "../findings/finding";
import type { Declared, Placement } from "./declared";

export function declareCredentials({ seeds, findings }: CredentialsWork, at: Placement): Declared {
  const keyOf = ({ code, subject }: Finding): string => `${code} ${subject}`;
  const reported = new Set(findings.map(keyOf));
  const errors = all(seeds.map((seed) => new MachineClassCredentials(seed.cluster, seed, at).errors));
  const failures = errors.apply((ofSeeds) => ofSeeds.flat().filter((error) => !reported.has(keyOf(error))));
  return { outputs: {}, finished: errors, failures };
}
