// Starts a workspace's program, with as little to load as can be: the tests run the engine some 170 times.
const { load } = require("../../bin/load.js");

// The SDK loads a TypeScript compiler and npm's resolver for these two, which only dynamic providers call.
for (const name of ["serializeClosure", "codePaths"]) {
  const id = require.resolve(`@pulumi/pulumi/runtime/closure/${name}`);
  require.cache[id] = { id, loaded: true, exports: {} };
}

// The SDK reads its own source maps for the stack trace that it keeps of every promise and resource.
Error.prepareStackTrace = undefined;

/** What a TypeScript file exports, or without one this checkout's program. */
module.exports = (file) => {
  if (!file) return load("index");
  require("../../bin/typescript.js");
  return require(file);
};

module.exports.library = () => load("exports/shootwright");
