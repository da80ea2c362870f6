import { spawn } from "node:child_process";
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { removeFolder } from "../../../sandbox/folders";
import { findOnPath } from "../../../sandbox/tools/find-tool";
import { writeFiles } from "../../support/scratch";

const NOBODY = 65534;
const asRoot = process.getuid() === 0;
const HARMLESS = "base64 basename cat chmod cp cut grep install ln mkdir mktemp mv rm sed timeout touch tr".split(" ");

const folders = [];
process.once("exit", () => folders.forEach(removeFolder));

/** Not one of the usual scratch folders: those lie in a folder that no other user may enter. */
function ownFolder() {
  folders.push(realpathSync(mkdtempSync(path.join(tmpdir(), "shootwright-node-"))));
  return folders.at(-1);
}

/**
 * A folder that stands for a node, with the inline files of a spec in it. Every absolute path in them leads into the
 * folder, commands run without privileges, and PATH holds only file tools and the commands that a test supplies.
 */
export function scratchNode(spec) {
  const root = ownFolder();
  writeFiles(root, { "bin/.keep": "", "tmp/.keep": "", calls: "" });
  const inside = (text) => text.replace(/(?<![\w.-])\/(?=(?:etc|home|opt|run|usr|var)\/)/g, `${root}/`);
  const write = (file, text, mode = 0o644) => {
    writeFiles(root, { [file]: text });
    chmodSync(path.join(root, file), mode);
  };
  const allow = (tool) => symlinkSync(findOnPath(tool), path.join(root, "bin", tool));
  HARMLESS.forEach(allow);
  for (const { path: file, permissions, content } of spec.files) {
    if (content.inline) write(file, inside(content.inline.text), permissions | 0o600);
  }
  /** The text of a command that records its call and then runs `body`. */
  const recorder = (name, body = "") => `#!/bin/bash\necho "${name}" "$@" >>${root}/calls\n${inside(body)}\n`;
  return {
    root,
    inside,
    write,
    allow,
    recorder,
    read: (file) => (existsSync(root + file) ? readFileSync(root + file, "utf8").replaceAll(root, "") : undefined),
    /** `command` is a name on PATH, or an absolute path on the node. */
    fake: (command, body = "") =>
      write(command.startsWith("/") ? command : `bin/${command}`, recorder(path.basename(command), body), 0o755),
    /** Runs a program of the node. `calls` are those that fake commands recorded meanwhile. */
    async run(program, args = []) {
      write("calls", "");
      const { status, output } = await runUnprivileged(root, root + program, args);
      const calls = readFileSync(`${root}/calls`, "utf8").replaceAll(root, "").split("\n").filter(Boolean);
      return { status, output, calls };
    },
  };
}

function runUnprivileged(root, program, args) {
  if (asRoot) {
    const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter(
      (entry) => !entry.isSymbolicLink(),
    );
    for (const file of [root, ...entries.map((entry) => path.join(entry.parentPath, entry.name))]) {
      chownSync(file, NOBODY, NOBODY);
    }
  }
  const child = spawn(program, args, {
    cwd: root,
    env: { PATH: `${root}/bin`, TMPDIR: `${root}/tmp`, HOME: root },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 25_000,
    ...(asRoot && { uid: NOBODY, gid: NOBODY }),
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (status) => resolve({ status, output })),
  );
}
