import { chmod } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

const NAME = process.platform === "win32" ? "iac-ls.exe" : "iac-ls";

/** Finds the server: by the setting, in the bundle, or on `PATH`. If it is missing, the error says what to do. */
export async function findBinary(context: vscode.ExtensionContext): Promise<string> {
  // VS Code leaves out an untrusted workspace's value, as the manifest restricts this setting.
  const chosen = vscode.workspace.getConfiguration("iac-ls").get("server.path", "").trim();
  if (chosen !== "") {
    const found = await which(expand(chosen), { nothrow: true });
    return found ?? fail(`"iac-ls.server.path" is "${chosen}", which is not a program. Correct it, or clear it to use the bundled server.`);
  }
  const bundled = context.asAbsolutePath(path.join("bin", NAME));
  // A package built on Windows loses the executable bit.
  await chmod(bundled, 0o755).catch(() => undefined);
  const found = (await which(bundled, { nothrow: true })) ?? (await which(NAME, { nothrow: true }));
  return found ?? fail('The server was not found. Put iac-ls on PATH, or set "iac-ls.server.path" to it.');
}

function expand(setting: string): string {
  const expanded = setting.replace(/^~(?=[/\\])/, homedir());
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return folder !== undefined && /[/\\]/.test(expanded) ? path.resolve(folder, expanded) : expanded;
}

function fail(message: string): never {
  throw new Error(message);
}
