/** What a reader of our output would act on. Each pattern matches the one character that is then escaped. */
const active = new RegExp(
  [
    // A terminal: control and direction characters.
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u,
    // Pulumi's display: <{%fg 1%}>
    /(?<=<)\{(?=%)/u,
    // The logs of GitHub, Azure Pipelines and TeamCity, anywhere in a line: ##[error] and ##vso[task.complete]
    /(?<=#)#(?=[a-zA-Z]{0,8}\[)/u,
    // GitHub's log, where a line starts with it, indented or not: ::error::
    /:(?=:)(?<=^\s*:)/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

/** One line that stays text wherever it is shown. The escapes are JSON's, so a JSON text keeps its value. */
export function printable(text: string): string {
  return text.replace(active, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The same for a text that keeps its line breaks. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}
