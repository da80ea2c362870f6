import { z } from "zod";
import { unlessForbidden } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { migrateFromSchema } from "../../../config/migration";
import { error } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { accessOf, hostOf } from "../../garden/plan/kubeconfig";
import { someOf } from "../../shared/plan/some-of";
import type { LegacyProgram } from "../plan/draft/carry-flags";
import type { DraftInput, WriterRole } from "../plan/draft/draft";
import { findEtcd } from "../plan/find-etcd";
import { migrationWorkloadSchema } from "../plan/migration-workload";
import { legacyServers, Server } from "../plan/server";
import { legacyStore } from "../plan/stores";
import { vpaKind } from "./kinds";
import { textsOf } from "./migration";

const defaults = migrateFromSchema.parse({ cluster: "legacy" });

/** The container of each workload, and a flag that only its program has. */
const marks = {
  kubeApiServer: ["kube-apiserver", "service-account-issuer"],
  gardenerApiServer: ["gardener-apiserver", "cluster-identity"],
  controllerManager: ["gardener-controller-manager", undefined],
  scheduler: ["gardener-scheduler", undefined],
  admissionController: ["gardener-admission-controller", undefined],
} as const;

const fileFlags = [
  "config",
  "audit-policy-file",
  "authentication-config",
  "encryption-provider-config",
  "tls-cert-file",
];

const volumesSchema = z.array(
  z.object({
    name: z.string(),
    configMap: z
      .object({ name: z.string(), items: z.array(z.object({ key: z.string(), path: z.string() })).nullish() })
      .nullish(),
  }),
);

/** Reads what a draft is made from. Nodes and CRDs are left out if they may not be read. */
export async function readDraftInput(source: ObjectSource, namespace: string): Promise<Omit<DraftInput, "cluster">> {
  const [deployments, statefulSets, nodes, runsVpa] = await Promise.all([
    listAll(source, kinds.deployment, { namespace }),
    listAll(source, kinds.statefulSet, { namespace }),
    listAll(source, kinds.node).catch(unlessForbidden),
    source
      .get(kinds.customResourceDefinition, { name: `${vpaKind.plural}.autoscaling.k8s.io` })
      .then(Boolean, unlessForbidden),
  ]);
  const read = async (role: WriterRole): Promise<LegacyProgram | undefined> => {
    const found = findWorkload(deployments, role);
    return found && readProgram(source, namespace, found.workload, found.server);
  };
  const required = async (role: WriterRole): Promise<LegacyProgram> => {
    const program = await read(role);
    if (program) return program;
    const message = `it has no Deployment that runs ${marks[role][0]}`;
    const fix = "Name the cluster that hosts the legacy control plane, and not the garden itself; or give --namespace.";
    throw new FindingsError([error("workload-missing", `namespace ${namespace}`, message, fix)]);
  };
  const [kubeApiServer, gardenerApiServer] = [await required("kubeApiServer"), await required("gardenerApiServer")];
  const others = await Promise.all(
    (["controllerManager", "scheduler", "admissionController"] as const).map(async (role) => {
      const program = await read(role);
      return program ? [[role, program] as const] : [];
    }),
  );
  const servers = { "kube-apiserver": kubeApiServer.server, "gardener-apiserver": gardenerApiServer.server };
  const etcdName = findEtcd(statefulSets, { ...servers, sidecar: undefined });
  const etcd = statefulSets.find(({ metadata }) => metadata.name === etcdName);
  const { sidecar } = legacyServers({ etcd });
  const texts = async (name: string | undefined): Promise<Record<string, string>> =>
    name ? textsOf(await source.get(kinds.secret, { namespace, name })) : {};
  const { adminKubeconfig } = defaults;
  const admin =
    "secret" in adminKubeconfig ? accessOf((await texts(adminKubeconfig.secret))[adminKubeconfig.key]) : undefined;
  return {
    namespace,
    programs: { kubeApiServer, gardenerApiServer, ...Object.fromEntries(others.flat()) },
    etcd,
    etcdServer: Server.of(etcd, "listen-client-urls", "etcd"),
    sidecar,
    backupKeys: Object.keys(await texts(legacyStore(sidecar, undefined)?.secret)),
    hasAdminKubeconfig: admin?.certificate !== undefined,
    adminHost: admin && hostOf(admin),
    nodeLabels: (nodes ?? []).map(({ metadata }) => metadata.labels ?? {}),
    runsVpa,
  };
}

/** The Deployment of the default name, or else the only one that runs the role's program. */
function findWorkload(
  deployments: readonly KubeObject[],
  role: WriterRole,
): { workload: KubeObject; server: Server } | undefined {
  const [container, flag] = marks[role];
  const running = deployments.flatMap((workload) => {
    const isDefault = workload.metadata.name === defaults.workloads[role];
    const first = migrationWorkloadSchema.parse(workload).spec.template.spec.containers[0]?.name ?? "";
    const server =
      Server.of(workload, flag ?? "\0", container) ?? (isDefault ? Server.of(workload, "config", first) : undefined);
    return server ? [{ workload, server, isDefault }] : [];
  });
  const found = running.find(({ isDefault }) => isDefault) ?? (running.length > 1 ? undefined : running[0]);
  if (found || running.length === 0) return found;
  const message = `several Deployments run it: ${someOf(running.map(({ workload }) => workload.metadata.name))}`;
  const fix = "Save the namespace to a file, take the other Deployments out, and give it with --live.";
  throw new FindingsError([error("workload-missing", container, message, fix)]);
}

async function readProgram(
  source: ObjectSource,
  namespace: string,
  workload: KubeObject,
  server: Server,
): Promise<LegacyProgram> {
  const volumes = volumesSchema.safeParse(valueAt(workload, ["spec", "template", "spec", "volumes"])).data ?? [];
  const read = async (flag: string): Promise<LegacyProgram["files"][string]> => {
    const inSecret = server.fileOf(flag);
    if (inSecret) {
      const text = textsOf(await source.get(kinds.secret, { namespace, name: inSecret.secret }))[inSecret.key];
      return text === undefined ? undefined : { text, isSecret: true };
    }
    const path = server.flag(flag);
    const mount = path ? server.volumeAt(path) : undefined;
    const configMap = volumes.find(({ name }) => name === mount?.volume.name)?.configMap;
    if (!mount || !configMap) return undefined;
    const key = configMap.items?.find((item) => item.path === mount.rest)?.key ?? mount.rest;
    const text = valueAt(await source.get(kinds.configMap, { namespace, name: configMap.name }), ["data", key]);
    return typeof text === "string" ? { text, isSecret: false } : undefined;
  };
  const files = await Promise.all(fileFlags.map(async (flag) => [flag, await read(flag)] as const));
  return { name: workload.metadata.name, server, files: Object.fromEntries(files) };
}
