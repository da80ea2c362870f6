/** Whether Go's `strconv.ParseBool`, with which Gardener reads a switch in an annotation, gives true. */
export function isTrue(text: string | undefined): boolean {
  return /^(1|t|T|true|True|TRUE)$/.test(text ?? "");
}
