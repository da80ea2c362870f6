import { catalogue } from "../../findings/codes/catalogue";
import { page, table } from "./markdown";

const introduction =
  "Every error, warning and notice ends with its code in brackets, and `--output json` gives it as `findings[].code`. " +
  "Codes are stable, so pipelines may match on them; messages are not. The finding itself gives the severity, which for " +
  "some codes depends on the case, and the fix.";

export function findingsReference(): string {
  const sections = Object.entries(catalogue).flatMap(([area, meanings]) => {
    const rows = Object.entries(meanings).map(([code, meaning]) => [`\`${code}\``, meaning]);
    return [`## ${area}`, table(["Code", "Meaning"], rows)];
  });
  return page("Finding codes", introduction, sections);
}
