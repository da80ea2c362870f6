import { isDeepStrictEqual } from "node:util";
import { kindOf } from "../../../sandbox/migration/create-objects";

export const failure = (code, message, name?) => [code, { kind: "Status", message, details: name && { name } }];

function merged(target, patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) return patch;
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (value !== undefined) result[key] = merged(result[key], value);
  }
  return result;
}

function selects(query, { name, labels = {} }) {
  const selectors = (query.get("labelSelector") ?? "").split(",").filter(Boolean);
  const fits = ([key, value]) => (value === undefined ? key in labels : labels[key] === value);
  const field = query.get("fieldSelector");
  return selectors.every((each) => fits(each.split("="))) && (!field || field === `metadata.name=${name}`);
}

/** A stand-in for an API server's storage: versions, generations and preconditions. Objects are never changed in place. */
export class MemoryApi {
  constructor(
    /** By `plural/namespace/name`. */
    readonly objects = new Map(),
    public revision = 1,
  ) {}

  copy() {
    return new MemoryApi(new Map(this.objects), this.revision);
  }

  get(plural, name, namespace = "garden") {
    return this.objects.get(`${plural}/${namespace}/${name}`);
  }

  list(plural, namespace?) {
    const start = `${plural}/${namespace ? `${namespace}/` : ""}`;
    return [...this.objects].flatMap(([key, object]) => (key.startsWith(start) ? [object] : []));
  }

  put(object) {
    const { namespace = "", name } = object.metadata;
    const key = `${kindOf(object).plural}/${namespace}/${name}`;
    const old = this.objects.get(key);
    if (isDeepStrictEqual(old, object)) return old;
    const { uid = `uid-${this.revision}-${name}`, generation = 0, creationTimestamp } = old?.metadata ?? {};
    const metadata = {
      ...object.metadata,
      uid,
      creationTimestamp: creationTimestamp ?? new Date(Date.UTC(2026, 0, 1, 0, 0, this.revision)).toISOString(),
      generation: generation + Number(!old || !isDeepStrictEqual(old.spec, object.spec)),
      resourceVersion: String(++this.revision),
    };
    this.objects.set(key, { ...object, metadata });
    return this.objects.get(key);
  }

  patch(object, patch) {
    return this.put(merged(object, patch));
  }

  remove(object) {
    const { namespace = "", name } = object.metadata;
    this.objects.delete(`${kindOf(object).plural}/${namespace}/${name}`);
  }

  /** `[status, body]`. `admit(plural, old, next)` may answer in its place. */
  answer({ method, path, body, headers }, admit = (_plural, _old, _next) => undefined) {
    const { pathname, searchParams: query } = new URL(path, "https://memory");
    const [, namespace = "", plural, name = body?.metadata?.name] =
      /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?$/.exec(pathname);
    if (!name) {
      const items = this.list(plural, namespace).filter(({ metadata }) => selects(query, metadata));
      return [200, { metadata: {}, items }];
    }
    const old = this.get(plural, name, namespace);
    const creates = method === "POST" || headers["content-type"]?.includes("apply-patch");
    if (!old && !creates) return failure(404, "not found", name);
    if (method === "GET") return [200, old];
    const wanted = body?.preconditions ?? body?.metadata ?? {};
    const stale = ["uid", "resourceVersion"].some((key) => wanted[key] && wanted[key] !== old?.metadata[key]);
    if (stale || (old && method === "POST")) return failure(409, "conflict");
    if (method === "DELETE" && old.metadata.finalizers?.length) {
      return [200, this.patch(old, { metadata: { deletionTimestamp: "2026-01-01T00:00:00Z" } })];
    }
    if (method === "DELETE") return this.remove(old) ?? [200, {}];
    const next = method === "PUT" ? { ...body, status: old.status } : merged(old, body);
    return admit(plural, old, next) ?? [200, query.has("dryRun") ? next : this.put(next)];
  }
}
