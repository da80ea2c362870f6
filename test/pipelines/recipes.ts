import { readFileSync } from "node:fs";
import path from "node:path";
import { loadAll } from "js-yaml";
import { checkout } from "../../sandbox/folders";

export const shipped = (file: string) => path.join(checkout, "pipelines", file);

/** The documents of a file under pipelines/. */
export const recipe = (file: string) => loadAll(readFileSync(shipped(file), "utf8"));
