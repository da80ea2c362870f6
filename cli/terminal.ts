/** The process as a command sees it. */
export interface Terminal {
  /** All of standard input. */
  stdin(): Promise<Uint8Array>;
  stdout(text: string): void;
  stderr(text: string): void;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly colour: { readonly stdout: boolean; readonly stderr: boolean };
}

/** Colour is for terminals, and NO_COLOR switches it off there too. FORCE_COLOR has the last word, as in Node.js. */
export function wantsColour(stream: { readonly isTTY?: boolean }, env: NodeJS.ProcessEnv): boolean {
  if (env.FORCE_COLOR) return !["0", "false"].includes(env.FORCE_COLOR);
  return stream.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
}
