// Every npm script starts here, so that each works on a fresh clone: installs the dependencies if need be, then runs
// a TypeScript file. It must load without node_modules.
const { spawn } = require("node:child_process");
const { createHash } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const { tmpdir } = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const checkout = path.resolve(__dirname, "..");
const modules = path.join(checkout, "node_modules");

function checkNodeVersion() {
  const oldest = require("../package.json").engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) < 0) {
    throw new Error(`Shootwright needs Node.js ${oldest} or later, and this is ${process.versions.node}.`);
  }
}

function needsInstall() {
  // A link is somebody's own arrangement, and `npm ci` would empty the folder behind it.
  if (fs.lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  // npm writes this file last, so an install that was killed does not have it.
  const installed = fs.statSync(path.join(modules, ".package-lock.json"), { throwIfNoEntry: false });
  const hasDevDependencies = fs.existsSync(path.join(modules, "mocha"));
  return !installed || !hasDevDependencies || installed.mtimeMs < fs.statSync(`${checkout}/package-lock.json`).mtimeMs;
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

/** The lock is a file that lists the processes at work. It is void once they have all ended. */
function tryLock(lock) {
  const draft = `${lock}.${process.pid}`;
  fs.writeFileSync(draft, String(process.pid));
  try {
    fs.linkSync(draft, lock);
    return true;
  } catch (error) {
    if (error.code !== "EEXIST") throw error;
    removeIfVoid(lock);
    return false;
  } finally {
    fs.rmSync(draft);
  }
}

function removeIfVoid(lock) {
  try {
    if (!fs.readFileSync(lock, "utf8").split(" ").map(Number).some(isAlive)) fs.rmSync(lock);
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
}

async function install() {
  const id = createHash("sha256").update(checkout).digest("hex").slice(0, 16);
  const lock = path.join(tmpdir(), `shootwright-install-${id}.lock`);
  for (let attempt = 0; !tryLock(lock); attempt++) {
    if (attempt === 2) console.error(`Waiting for another run to install the dependencies (${lock})`);
    await sleep(200);
  }
  try {
    if (!needsInstall()) return;
    console.error("Installing the dependencies with npm ci");
    // No package needs its install script, and that of @pulumi/kubernetes would write to the user's ~/.pulumi.
    const npm = spawn("npm", ["ci", "--include=dev", "--ignore-scripts"], { cwd: checkout, stdio: ["ignore", 2, 2] });
    if (npm.pid) fs.appendFileSync(lock, ` ${npm.pid}`);
    const [status] = await once(npm, "exit");
    if (status !== 0) throw new Error("npm ci failed; its reason is above.");
  } finally {
    fs.rmSync(lock, { force: true });
  }
}

async function prepare() {
  if (!process.argv[2]) throw new Error("Usage: node scripts/run.js FILE.ts [ARGUMENT...]");
  checkNodeVersion();
  if (needsInstall()) await install();
}

/** In this process, so that signals and the exit status need no forwarding. */
function runFile() {
  require("../bin/typescript.js");
  process.argv.splice(1, 2, path.resolve(checkout, process.argv[2]));
  require("node:module").runMain();
}

prepare().then(runFile, (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
