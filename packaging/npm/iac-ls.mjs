#!/usr/bin/env node
// Runs the binary from the package for this platform, and ends as it does.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/**
 * Exits 2, since 1 would mean that there are findings.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`iac-ls: ${message}`);
  process.exit(2);
}

function findBinary() {
  const name = `iac-ls-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/${process.platform === "win32" ? "iac-ls.exe" : "iac-ls"}`);
  } catch {
    return fail(`the package ${name} is not installed. Optional dependencies were left out, or this platform has no binary.`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));

// An editor stops the server with a signal to this process.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
