/** What a reader of our output would act on. Each pattern matches the one character that is then escaped. */
const activeAfter = (control: RegExp, lineStart: RegExp): RegExp =>
  new RegExp(
    [
      // A terminal: control and direction characters.
      control.source,
      /[\u2028\u2029\u202a-\u202e\u2066-\u2069]/u.source,
      // Pulumi's display: <{%fg 1%}>
      /\{(?=%)(?<=<\{)/u.source,
      // The logs of GitHub, Azure Pipelines and TeamCity, anywhere in a line: ##[error] and ##vso[task.complete]
      /#(?=[a-zA-Z]{0,8}\[)(?<=##)/u.source,
      // GitHub's log, where a line starts with it, indented or not: ::error::
      `:(?=:)(?<=${lineStart.source}:)`,
    ].join("|"),
    "gu",
  );

const inLine = activeAfter(/\p{Cc}/u, /^\s*/);
const inLines = activeAfter(/[^\P{Cc}\n]/u, /(?:^|\n)[^\S\n]*/);

function escaped(character: string): string {
  return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that stays text wherever it is shown. The escapes are JSON's, so a JSON text keeps its value. */
export function printable(text: string): string {
  return text.replace(inLine, escaped);
}

/** The same for a text that keeps its line breaks. It may be a report of many megabytes, so it is not cut up. */
export function printableLines(text: string): string {
  return text.replace(inLines, escaped);
}
