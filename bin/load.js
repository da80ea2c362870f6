const { existsSync, readdirSync, statSync } = require("node:fs");
const path = require("node:path");

const root = path.join(__dirname, "..");
const stamp = path.join(root, "dist", ".built");
const buildSettings = path.join(root, "tsconfig.build.json");

/** In a checkout, a build that is older than a source file is passed over. */
function buildIsCurrent() {
  if (!existsSync(stamp)) return false;
  // The package has no sources, wherever it is unpacked.
  if (!existsSync(buildSettings)) return true;
  const sources = require(buildSettings).include;
  const built = statSync(stamp).mtimeMs;
  const within = (folder) => readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  return sources
    .map((name) => path.join(root, name))
    .filter((source) => existsSync(source))
    .flatMap((source) => (statSync(source).isDirectory() ? [source, ...within(source)] : source))
    .every((file) => statSync(file).mtimeMs <= built);
}

/** A module of the product, such as `provider/main`: the build's, which loads in half the time, or else the source. */
function load(name) {
  if (buildIsCurrent()) return require(path.join(root, "dist", `${name}.js`));
  require("./typescript.js");
  return require(path.join(root, `${name}.ts`));
}

module.exports = { buildIsCurrent, load };
