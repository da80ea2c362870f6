/** Several lines, a key of YAML or JSON that every kubeconfig or manifest has, a PEM block, or a long run of base64. */
const contents = /[\n\r]|\b(apiVersion|kind|clusters|users|token)\\?"?:|-----BEGIN|[\w+=-]{100}/;

/** Whether a file's contents stand where its path belongs, as after `"$(cat file)"`. They may well be secret. */
export function isPastedText(path: string): boolean {
  return contents.test(path);
}

/** How a message names a path that could not be read, or a name that was not found. */
export function quotable(name: string): string {
  return isPastedText(name) ? "(not shown: it looks like a file's contents)" : name;
}
