import { resolve } from "node:path";
import { decodeText } from "../../input/decode-text";
import { type ExecCredential, runExecPlugin } from "./exec-plugin";
import { AccessError, type Context, readAccessFile } from "./kubeconfig";

/** A plugin that has failed is not started again for each read of the same plan. */
const restAfterFailureMs = 10_000;

/**
 * Token files and exec plugins, as kubectl treats them. The client library ignores `tokenFile`, tells a plugin nothing
 * about the cluster, and starts it for each request.
 */
export class Credentials {
  #issued: Promise<ExecCredential> | undefined;
  #restUntil = 0;

  constructor(
    private readonly label: string,
    private readonly context: Context,
  ) {}

  /** `refused` is one that the server has just answered with 401. Requests under way share one run of the plugin. */
  async current(refused?: ExecCredential): Promise<ExecCredential> {
    const { token, tokenFile, exec } = this.context.user;
    if (tokenFile) return { token: this.#readToken(tokenFile) };
    if (token || !exec) return { token: token?.trim() };
    const cached = this.#issued;
    const last = await cached?.catch(() => undefined);
    if (last && last !== refused && !(Date.parse(last.expirationTimestamp ?? "") <= Date.now())) return last;
    if (cached && !last && performance.now() < this.#restUntil) return cached;
    if (!this.#issued || this.#issued === cached) {
      this.#issued = runExecPlugin(this.label, exec, this.context).finally(() => {
        this.#restUntil = performance.now() + restAfterFailureMs;
      });
    }
    return this.#issued;
  }

  /** Read for each request, since a projected token is replaced while we run. */
  #readToken(file: string): string {
    const path = resolve(this.context.folder, file);
    const token = decodeText(readAccessFile(this.label, "the token file", path));
    if (typeof token === "string" && /^\s*\S+\s*$/.test(token)) return token.trim();
    throw new AccessError(`${this.label}: the token file ${path} does not hold one token.`);
  }
}
