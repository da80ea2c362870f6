import path from "node:path";
import { ClusterError } from "../../cluster/api-error";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { valueAt } from "../../input/document";
import type { KubeObject } from "../../objects/kube-object";
import type { ApiServer } from "../cluster/api-server";
import type { KeyPair } from "../cluster/certificates";
import { type Etcd, startEtcd } from "../cluster/etcd";
import { eventually } from "../eventually";
import type { Reconcile } from "../stand-ins/operator";
import { createObjects, kindOf, namespace } from "./create-objects";
import { druidEtcd, workloadSpec } from "./druid";
import { startGardenServer } from "./garden-server";
import { adoptKeys, type Data, signIn, takeOver, volumeClaim } from "./operator-objects";
import type { Program } from "./program";
import { restoreSnapshot } from "./snapshot-store";

// The operator's labels, paths and defaults are spelled out here, and not taken from the product, which they are to judge.

const gatewayService = { namespace: "virtual-garden-istio-ingress", name: "istio-ingressgateway" };

/** What the stand-in operator deploys. Like the real one, it makes new keys and starts empty without a word. */
export class NewSide {
  garden: KubeObject | undefined;
  server: ApiServer | undefined;
  /** Runs once, when the Garden is first seen and nothing is adopted or restored yet. */
  sabotage: (() => Promise<void>) | undefined;
  private rewritten = false;
  private etcd: Etcd | undefined;
  /** The data on ETCD's volume, by the UID of its claim. */
  private readonly volumes = new Map<string | undefined, string>();
  private claim: string | undefined;
  private keys: Record<string, Data> = {};

  constructor(
    private readonly buckets: string,
    readonly port: number,
  ) {}

  async reconcile(client: KubeClient, garden: KubeObject, { progress }: Reconcile): Promise<void> {
    if (this.garden?.metadata.uid !== garden.metadata.uid) {
      this.rewritten = false;
      await client.mergePatch(kindOf(garden), garden.metadata, {
        metadata: { finalizers: ["gardener.cloud/operator"] },
      });
      if (valueAt(garden, ["spec", "virtualCluster", "controlPlane", "highAvailability"]))
        throw new Error("three members cannot restore one snapshot");
      await this.sabotage?.();
    }
    this.garden = garden;
    this.keys = await adoptKeys(client);
    const home = (name: string) => ({ name, namespace: "garden" });
    const server = "virtual-garden-kube-apiserver";
    const claim = volumeClaim("main-virtual-garden-etcd-virtual-garden-etcd-main-0");
    await createObjects(client, [claim]);
    this.claim = (await client.get(kindOf(claim), claim.metadata))?.metadata.uid;
    await createObjects(client, [
      {
        apiVersion: "networking.k8s.io/v1",
        kind: "NetworkPolicy",
        metadata: home("deny-all"),
        spec: { podSelector: {} },
      },
      druidEtcd("virtual-garden-etcd-main"),
      { apiVersion: "apps/v1", kind: "Deployment", metadata: home(server), spec: workloadSpec(server) },
      namespace(gatewayService.namespace),
      {
        apiVersion: "v1",
        kind: "Service",
        metadata: gatewayService,
        spec: { type: "LoadBalancer", ports: [{ name: "tcp", port: this.port }] },
      },
    ]);
    await client.mergePatch(kinds.deployment, home(server), { spec: { replicas: 1 } });
    await client.mergePatch(
      kinds.service,
      gatewayService,
      { status: { loadBalancer: { ingress: [{ ip: "127.0.0.1" }] } } },
      "status",
    );
    await eventually("the new kube-apiserver", () => this.server, 120_000);
    await signIn(client, String(this.claim));
    for (const role of ["apiserver", "admission-controller", "controller-manager", "scheduler"])
      await takeOver(client, role);
    // With a wrong key the real one never gets past this, but the verification is to get its turn.
    if (this.rewritten || this.sabotage) return;
    await progress(95, "Rewriting encrypted resources");
    await eventually("the rewrite", () => this.rewriteSecrets(), 600_000);
  }

  /** A refusal is tried again and again, and shows nowhere in the Garden's status. */
  private async rewriteSecrets(): Promise<boolean> {
    const client = this.server?.client;
    if (!client) throw new Error("the new kube-apiserver has gone");
    try {
      for (const { metadata } of await listAll(client, kinds.secret)) {
        for (const value of ["rewritten", null]) {
          const labels = { "credentials.gardener.cloud/key-name": value };
          await client.mergePatch(kinds.secret, metadata, { metadata: { labels } });
        }
      }
      this.rewritten = true;
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
    }
    return this.rewritten;
  }

  readonly runEtcd: Program = async () => {
    const bucket = String(valueAt(this.garden, ["spec", "virtualCluster", "etcd", "main", "backup", "bucketName"]));
    const dataFolder =
      this.volumes.get(this.claim) ??
      (await restoreSnapshot(path.join(this.buckets, bucket, "virtual-garden-etcd-main/etcd-main"))).folder;
    const etcd = await startEtcd(dataFolder ? { dataFolder } : {});
    this.etcd = etcd;
    this.volumes.set(this.claim, etcd.dataFolder);
    return () => {
      this.etcd = undefined;
      return etcd.stop();
    };
  };

  readonly runServer: Program = async (stopping) => {
    await eventually("the new ETCD", () => stopping.aborted || this.etcd, 600_000);
    if (!this.etcd) return undefined;
    const setting = (...field: string[]): unknown =>
      valueAt(this.garden, ["spec", "virtualCluster", "kubernetes", "kubeAPIServer", ...field]);
    const texts = (value: unknown): string[] | undefined => (Array.isArray(value) ? value.map(String) : undefined);
    const domain = valueAt(this.garden, ["spec", "virtualCluster", "dns", "domains", 0, "name"]);
    const pair = (name: string): KeyPair => ({
      certificate: this.keys[name]?.["ca.crt"] ?? "",
      key: this.keys[name]?.["ca.key"] ?? "",
    });
    const { key: name = "", secret = "", provider } = this.keys["kube-apiserver-etcd-encryption-key"] ?? {};
    const server = await startGardenServer({
      etcdUrl: this.etcd.url,
      port: this.port,
      hosts: [`api.${domain}`, `gardener.${domain}`],
      authority: pair("ca"),
      clientAuthority: pair("ca-client"),
      serviceAccountKey: this.keys["service-account-key"]?.id_rsa,
      encryption: { name, secret, provider },
      encrypted: texts(setting("encryptionConfig", "resources")),
      issuers: [`https://api.${domain}`, ...(texts(setting("serviceAccountConfig", "acceptedIssuers")) ?? [])],
      audiences: [...(texts(setting("apiAudiences")) ?? ["kubernetes"]), "gardener"],
      // A server that cannot decrypt is never ready, and the verification is to get its turn.
      ...(this.sabotage && { readyPath: "/livez" }),
    });
    this.server = server;
    return () => {
      this.server = undefined;
      return server.stop();
    };
  };
}
