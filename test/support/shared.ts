import { existsSync } from "node:fs";
import path from "node:path";

/** Upstream's CRDs, examples and vectors. They lie beside the checkout, and a fresh clone does not have them. */
export const sharedFolder = path.resolve(__dirname, "../../../shared");

export const hasShared = existsSync(path.join(sharedFolder, "upstream"));

/** A path under `../shared`, such as `sharedPath("upstream", "v1.140.5", "examples")`. */
export function sharedPath(...parts: string[]) {
  return path.join(sharedFolder, ...parts);
}

/**
 * `describe` for tests that read `../shared`. Without that folder the body is not run (so it may read files to make
 * its cases), and one test stands in its place: skipped, or failing when `CI` is set.
 */
export function describeWithShared(title: string, body: (this: Mocha.Suite) => void) {
  if (hasShared) return describe(title, body);
  return describe(title, () => {
    it("needs upstream's files in ../shared", function () {
      if (!process.env.CI) this.skip();
      throw new Error(`${sharedFolder} is missing, and CI must not skip the tests that read it`);
    });
  });
}

/** The real CRDs of a Gardener release, or undefined for the sandbox's own. CI always uses the real ones. */
export function realCrds(tag = "v1.140.5") {
  return hasShared || process.env.CI ? sharedPath("upstream", tag, "crds") : undefined;
}
