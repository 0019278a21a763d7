import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before } from "node:test";
import { Code } from "./code.mjs";

export const FIXTURES = path.resolve(import.meta.dirname, "../../../tests/fixtures/editor");
export const STATUS = '[id$="iac-ls.status"]';

export function withFiles(files) {
  return (folder) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), text);
    }
  };
}

export function git(folder, ...command) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  execFileSync("git", [...identity, ...command], { cwd: folder, stdio: "ignore" });
}

export function commit(folder) {
  for (const command of [["init"], ["add", "."], ["commit", "-m", "Change"]]) git(folder, ...command);
}

/** Empties the folder of the fixtures before it writes `files`. */
export function withOnly(files) {
  return (folder) => {
    rmSync(folder, { recursive: true });
    withFiles(files)(folder);
  };
}

export function withSettings(settings) {
  return withFiles({ ".vscode/settings.json": JSON.stringify(settings) });
}

/** Starts one VS Code for a suite. Returns the function that opens a test's own window on a copy of the fixtures. */
export function sharedCode() {
  let code;
  before(async () => (code = await Code.launch()));
  after(() => code.close());
  return async (t, file, prepare) => {
    const editor = await code.open(FIXTURES, file, { prepare });
    t.after(() => editor.page.close());
    return editor;
  };
}
