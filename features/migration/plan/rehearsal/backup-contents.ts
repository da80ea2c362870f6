import { z } from "zod";
import { sha256 } from "../../../../gardener/hash";
import type { Inventory } from "../verification";
import type { Found } from "./census";
import { type Foreseen, foreseenOf } from "./foresight";

const crdSchema = z.object({
  spec: z.object({
    conversion: z.object({ strategy: z.string() }).nullish(),
    versions: z.array(z.object({ name: z.string(), served: z.boolean() })),
  }),
});

/** Gathers from a backup's objects what the cut-over would take from the live garden. */
export class BackupContents {
  readonly foreseen: Foreseen[] = [];
  /** The UID of `default/default`, for which the cut-over has a token issued. */
  tokenAccount: string | undefined;
  private readonly uids = new Map<string, Record<string, string>>();
  /** The version at which each CRD's objects can be listed without a webhook. */
  private readonly served = new Map<string, string>();
  private lastSecret: Found | undefined;

  /** `builtIn` has the URL of each of Kubernetes' own resources that an inventory covers. */
  constructor(private readonly builtIn: Readonly<Record<string, string>>) {}

  add(found: Found): void {
    const { server, resource, path, object } = found;
    this.foreseen.push(...foreseenOf(found));
    if (server !== "kube-apiserver") return;
    if (resource === "serviceaccounts" && path === "default/default") this.tokenAccount = object.uid;
    if (resource === "customresourcedefinitions.apiextensions.k8s.io") {
      const spec = crdSchema.safeParse(object.json).data?.spec;
      const version = spec?.versions.find(({ served }) => served)?.name;
      if (version && spec?.conversion?.strategy !== "Webhook") this.served.set(path, version);
    }
    const isCovered =
      Object.hasOwn(this.builtIn, resource) || (resource.includes(".") && !resource.endsWith(".k8s.io"));
    if (!isCovered || object.isDeleted || path.startsWith("kube-system/")) return;
    const uids = this.uids.get(resource) ?? Object.create(null);
    uids[path] = object.uid;
    this.uids.set(resource, uids);
    if (resource === "secrets") this.lastSecret = found;
  }

  /** Of what a kube-apiserver serves by itself. */
  inventory(): Inventory {
    const resources = [...this.uids].flatMap(([resource, uids]) => {
      const url = this.builtIn[resource] ?? this.customUrl(resource);
      return url ? [[resource, { url, uids }]] : [];
    });
    const last = this.lastSecret;
    const secret = last && {
      path: last.path,
      resourceVersion: "",
      digest: sha256(JSON.stringify(last.object.secretData())),
    };
    return { resources: Object.fromEntries(resources), secret, readySeeds: [] };
  }

  private customUrl(resource: string): string | undefined {
    const [plural, ...group] = resource.split(".");
    const version = this.served.get(resource);
    return version && `/apis/${group.join(".")}/${version}/${plural}`;
  }
}
