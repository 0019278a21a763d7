// Real VS Code: code-server on loopback with the packaged extension, driven in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import which from "which";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.wordBasedSuggestions": "off",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "security.workspace.trust.startupPrompt": "never",
};

/** Repeats `attempt` until it stops throwing. */
export async function eventually(attempt, tries = 30) {
  for (let left = tries; ; left--) {
    try {
      return await attempt();
    } catch (error) {
      if (left === 1) throw error;
      await sleep(500);
    }
  }
}

export class Code {
  /** Needs `code-server` and `chromium` on PATH, and IAC_LS_VSIX. */
  static async launch({ settings = {}, trusting = true } = {}) {
    const code = new Code();
    code.home = mkdtempSync(path.join(tmpdir(), "iac-ls-code-"));
    const [data, extensions, config] = ["data", "extensions", "config.yaml"].map((name) => path.join(code.home, name));
    mkdirSync(path.join(data, "User"), { recursive: true });
    writeFileSync(path.join(data, "User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));

    // code-server needs its own Node, which stands beside it.
    const program = which.sync("code-server");
    const PATH = `${path.dirname(program)}${path.delimiter}${process.env.PATH}`;
    const env = { ...process.env, PATH, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}" };
    const common = ["--user-data-dir", data, "--extensions-dir", extensions, "--config", config];
    execFileSync(program, [...common, "--install-extension", process.env.IAC_LS_VSIX], { env });
    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    if (trusting) flags.push("--disable-workspace-trust");
    code.server = spawn(program, [...common, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    let errors = "";
    code.server.stderr.on("data", (text) => (errors += text));
    code.host = await new Promise((resolve, reject) => {
      code.server.stdout.on("data", (text) => /http:\/\/(127\.0\.0\.1:\d+)/.exec(text)?.slice(1).forEach(resolve));
      code.server.on("exit", () => reject(new Error(`code-server stopped: ${errors}`)));
    });
    const executablePath = which.sync("chromium", { nothrow: true }) ?? which.sync("google-chrome");
    code.browser = await chromium.launch({ executablePath });
    return code;
  }

  /** Opens `file` in a new window on a copy of the folder `source`. */
  async open(source, file, { viewport = { width: 1800, height: 760 }, prepare } = {}) {
    const folder = path.join(mkdtempSync(path.join(this.home, "workspace-")), path.basename(source));
    cpSync(source, folder, { recursive: true });
    prepare?.(folder);
    const page = await this.browser.newPage({ viewport });
    page.setDefaultTimeout(90_000);
    await page.route((url) => url.protocol.startsWith("http") && url.host !== this.host, (route) => route.abort());
    const payload = JSON.stringify([["openFile", `vscode-remote://${this.host}${path.join(folder, file)}`]]);
    await page.goto(`http://${this.host}/?${new URLSearchParams({ folder, payload })}`);
    await page.locator(".editor-instance .view-line").first().waitFor();
    return new Editor(page, path.join(folder, file));
  }

  async close() {
    await this.browser?.close();
    process.kill(-this.server.pid, "SIGKILL");
    await once(this.server, "exit");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

class Editor {
  constructor(page, file) {
    Object.assign(this, { page, file });
  }

  see(selector, hasText, timeout) {
    return this.page.locator(selector, { hasText }).first().waitFor({ timeout });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text) {
    return this.page.keyboard.type(text, { delay: 120 });
  }

  async goTo(line, column) {
    await this.page.locator(".editor-instance .view-lines").click();
    await this.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.see(".quick-input-list .monaco-list-row", String(line));
    await this.press("Enter");
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  }

  /** The palette lists only the commands that were known when it opened, so it is opened again until this one is. */
  command(title) {
    return eventually(async () => {
      await this.press("Escape", "F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 3000 });
      await this.see(".quick-input-list .monaco-list-row.focused", title, 3000);
      await this.press("Enter");
    });
  }

  /** Moves down an open list to the row with `text`, and accepts it. Clicks are intercepted. */
  async #choose(rows, text) {
    await this.see(rows, text, 3000);
    await eventually(async () => {
      if ((await this.page.locator(`${rows}.focused`, { hasText: text }).count()) === 0) {
        await this.press("ArrowDown");
        throw new Error(`"${text}" is not focused`);
      }
    });
    await this.press("Enter");
  }

  async acceptSuggestion(label) {
    await this.see(".suggest-widget.visible .monaco-list-row", label);
    await this.#choose(".suggest-widget.visible .monaco-list-row", label);
  }

  /** The menu may open before the server has answered, so it is opened again until the action is in it. */
  applyAction(title) {
    return eventually(async () => {
      await this.press("Escape", "Control+.");
      await this.#choose(".action-widget .monaco-list-row", title);
    }, 10);
  }

  /** Saves until the file on disk passes `check`, since an edit may still be on its way. */
  saved(check) {
    return eventually(async () => {
      await this.press("Control+s");
      await sleep(200);
      check(readFileSync(this.file, "utf8"));
    });
  }
}
