import { DNS_NAME } from "../../../../config/node-settings";
import type { FindingCode } from "../../../../findings/codes/catalogue";
import type { FieldPath } from "../../../../findings/field-path";
import type { NodeLayout } from "../../../../gardener/node-layout";
import { parseQuantity, wholeValue } from "../../../../gardener/quantity";
import { atLeast, parseVersion } from "../../../../gardener/version";
import { effectiveKubernetesVersion } from "../../../../objects/shoot";
import type { ShootProblem } from "../../../forecast/plan/manifest-findings";
import type { PoolManifest } from "./inputs";
import { runtimeOf } from "./node";
import { pathInPool, writtenSysctls } from "./path-in-pool";

const LABEL_NAME = /^[a-zA-Z\d](?:[\w.-]{0,61}[a-zA-Z\d])?$/;
const LABEL_RULE = 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';
const TAINT_EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
const SYSCTL_NAME = /^[a-zA-Z\d*-][\w*./-]*$/;

const quoted = JSON.stringify;

/** What the manifest holds that no node could use. A kubelet exits on a bad label or taint, however well escaped. */
export function* checkPool(input: PoolManifest, layout: NodeLayout): Generator<ShootProblem> {
  yield* checkVersionAndRuntime(input, layout);
  yield* checkLabelsAndTaints(input);
  yield* checkSysctls(input);
  yield* checkDataVolume(input);
}

function* checkVersionAndRuntime(input: PoolManifest, layout: NodeLayout): Generator<ShootProblem> {
  const { shoot, pool } = input;
  const written = effectiveKubernetesVersion(shoot, pool);
  const kubernetes = parseVersion(written ?? "");
  if (kubernetes?.parts !== 3 || written?.includes("+")) {
    yield {
      code: "kubernetes-version-invalid",
      path: pool.kubernetes?.version ? pathInPool(input, "kubernetes", "version") : ["spec", "kubernetes", "version"],
      message: `${quoted(written ?? "")} does not name one Kubernetes release`,
      fix: 'Write a full version such as "1.33.4".',
    };
  }
  if (!pool.machine.image?.name) {
    yield {
      code: "machine-image-missing",
      path: pathInPool(input, "machine", "image"),
      message: "names no image, so no operating system extension would take up this pool's configuration",
      fix: "Name an image of the CloudProfile.",
    };
  }
  const runtime = runtimeOf(pool, layout);
  const dockerWorks = layout.has("docker") && !(kubernetes && atLeast(kubernetes, "1.24"));
  if (runtime === "containerd" || (runtime === "docker" && dockerWorks)) return;
  yield {
    code: "container-runtime-unsupported",
    path: pathInPool(input, "cri", "name"),
    message: `the runtime ${quoted(runtime)} does not work with Gardener 1.${layout.minor} and Kubernetes ${written}`,
    fix: "Set cri.name to containerd. docker ended with Kubernetes 1.23 and Gardener 1.87.",
  };
}

function* checkLabelsAndTaints(input: PoolManifest): Generator<ShootProblem> {
  const { pool, shoot } = input;
  const at = (...path: FieldPath): FieldPath => pathInPool(input, ...path);
  for (const [key, value] of Object.entries(pool.labels ?? {})) {
    yield* checkKey("node-label-invalid", at("labels", key), key);
    yield* checkValue("node-label-invalid", at("labels", key), value);
  }
  // These become labels too.
  yield* checkValue("node-label-invalid", at("name"), pool.name);
  yield* checkValue("node-label-invalid", at("machine", "architecture"), pool.machine.architecture);
  yield* checkValue("node-label-invalid", ["spec", "region"], shoot.spec.region);
  for (const [index, { type }] of (pool.cri?.containerRuntimes ?? []).entries()) {
    yield* checkName("node-label-invalid", at("cri", "containerRuntimes", index, "type"), type);
  }
  for (const [index, { key, value, effect }] of (pool.taints ?? []).entries()) {
    yield* checkKey("node-taint-invalid", at("taints", index, "key"), key);
    yield* checkValue("node-taint-invalid", at("taints", index, "value"), value);
    if (TAINT_EFFECTS.includes(effect)) continue;
    yield {
      code: "node-taint-invalid",
      path: at("taints", index, "effect"),
      message: `${quoted(effect)} is not a taint's effect`,
      fix: `Use one of ${TAINT_EFFECTS.join(", ")}.`,
    };
  }
}

function* checkKey(code: FindingCode, path: FieldPath, key: string): Generator<ShootProblem> {
  const slash = key.indexOf("/");
  if ((slash < 0 || DNS_NAME.test(key.slice(0, slash))) && LABEL_NAME.test(key.slice(slash + 1))) return;
  const fix = `Use an optional lower-case domain and "/", then ${LABEL_RULE}.`;
  yield { code, path, message: `a kubelet refuses the key ${quoted(key)}`, fix };
}

function* checkName(code: FindingCode, path: FieldPath, name: string): Generator<ShootProblem> {
  if (!LABEL_NAME.test(name))
    yield { code, path, message: `a kubelet refuses ${quoted(name)}`, fix: `Use ${LABEL_RULE}.` };
}

function* checkValue(code: FindingCode, path: FieldPath, value: string | undefined): Generator<ShootProblem> {
  if (value) yield* checkName(code, path, value);
}

function* checkSysctls(input: PoolManifest): Generator<ShootProblem> {
  for (const { name, value, path } of writtenSysctls(input)) {
    const problem = { code: "sysctl-invalid", path } as const;
    if (!SYSCTL_NAME.test(name)) {
      yield { ...problem, message: `${quoted(name)} is not a sysctl's name`, fix: "Use a name such as vm.swappiness." };
    }
    // A block scalar's last newline is harmless: values are written trimmed.
    if (/^(?:\t|\P{Cc})+$/u.test(value.trim())) continue;
    const message = `${quoted(value)} is not one line of text, and a sysctl file has no escapes`;
    yield { ...problem, message, fix: "Give a value on one line." };
  }
}

function* checkDataVolume(input: PoolManifest): Generator<ShootProblem> {
  const { kubeletDataVolumeName: name, dataVolumes = [] } = input.pool;
  if (name === undefined) return;
  const code = "kubelet-data-volume-invalid";
  const volume = dataVolumes.find((candidate) => candidate.name === name);
  if (!volume) {
    const message = `no data volume of this pool is named ${quoted(name)}`;
    yield { code, path: pathInPool(input, "kubeletDataVolumeName"), message, fix: "Name an entry of dataVolumes." };
    return;
  }
  const size = parseQuantity(volume.size);
  if (size && size.nanos > 0n && wholeValue(size) <= Number.MAX_SAFE_INTEGER) return;
  const path = pathInPool(input, "dataVolumes", dataVolumes.indexOf(volume), "size");
  yield { code, path, message: `${quoted(volume.size)} is not a volume's size`, fix: "Write a size such as 50Gi." };
}
