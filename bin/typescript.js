// Lets `require` load this checkout's TypeScript. tsx would also scan every JavaScript file of every dependency for
// module syntax, which doubles the time that Pulumi's SDK takes to load, so Node keeps those.
const loadJavaScript = require.extensions[".js"];
require("tsx/cjs");
require.extensions[".js"] = loadJavaScript;
