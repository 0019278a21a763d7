// Drives a real VS Code: code-server on loopback with the packaged extension, in Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import which from "which";

/** No setting of the text editor is changed. These keep the window quiet and offline, and save only as a desktop does. */
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "files.autoSave": "off",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "security.workspace.trust.startupPrompt": "never",
};

const PATIENCE = 90_000;
const BULB = ".lightBulbWidget, .glyph-margin-widgets [class*=codicon-gutter-lightbulb]";
const SUGGESTIONS = ".suggest-widget.visible";

/** Waits for a state that no selector shows. It only looks, and repeats no action. */
async function until(look, isRight) {
  const deadline = Date.now() + PATIENCE;
  let seen = await look();
  while (!isRight(seen) && Date.now() < deadline) {
    await sleep(50);
    seen = await look();
  }
  return seen;
}

export class Code {
  /** Starts VS Code. It needs `code-server` and `chromium` on PATH, and IAC_LS_VSIX. */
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

  /** Opens `file`, if there is one, in a new window on a copy of the folder `source`. The window is tall enough to list every file. */
  async open(source, file, { viewport = { width: 1800, height: 1500 }, prepare } = {}) {
    const folder = path.join(mkdtempSync(path.join(this.home, "workspace-")), path.basename(source));
    cpSync(source, folder, { recursive: true });
    prepare?.(folder);
    const page = await this.browser.newPage({ viewport });
    page.setDefaultTimeout(PATIENCE);
    await page.route((url) => url.protocol.startsWith("http") && url.host !== this.host, (route) => route.abort());
    const payload = JSON.stringify(file ? [["openFile", `vscode-remote://${this.host}${path.join(folder, file)}`]] : []);
    await page.goto(`http://${this.host}/?${new URLSearchParams({ folder, payload })}`);
    await page.locator(file ? ".editor-instance .view-line" : ".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Editor(page, folder, file);
  }

  async close() {
    await this.browser?.close();
    process.kill(-this.server.pid, "SIGKILL");
    await once(this.server, "exit");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

class Editor {
  constructor(page, folder, name) {
    Object.assign(this, { page, folder, name });
  }

  see(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** VS Code sets some of its features up only when it is idle, actions on save among them. */
  finishesStarting() {
    return this.page.waitForFunction(() => performance.getEntriesByName("code/didCreateWorkbenchContributions/4").length > 0);
  }

  seeNo(selector) {
    return this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text, delay = 120) {
    return this.page.keyboard.type(text, { delay });
  }

  write(name, text) {
    mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    writeFileSync(path.join(this.folder, name), text);
  }

  async #pick(shortcut, query, row) {
    await this.press(shortcut);
    const input = this.page.locator(".quick-input-box input");
    await input.fill(query);
    await this.see(".quick-input-list .monaco-list-row.focused", row);
    await input.press("Enter");
    await this.seeNo(".quick-input-widget");
  }

  /** Opens a file from the explorer. On a busy machine, quick open does not always list the file. */
  async open(name) {
    await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).click();
    await this.see(`.editor-instance .monaco-editor[data-uri$="/${name}"]`);
    this.name = name;
  }

  async closeTab() {
    await this.page.locator(".tab.active .codicon-close").click();
    await this.seeNo(`.editor-instance .monaco-editor[data-uri$="/${this.name}"]`);
  }

  async goTo(line, column) {
    await this.page.locator(".editor-instance .view-lines").click();
    await this.#pick("Control+g", `:${line}:${column}`, String(line));
    await this.see(".editor-instance .monaco-editor.focused");
  }

  /** Moves the cursor by way of the first line, which has no actions, so that the next light bulb is for the new place. */
  async goToAction(line, column) {
    await this.goTo(1, 1);
    await this.page.locator(BULB).filter({ visible: true }).first().waitFor({ state: "detached" });
    await this.#pick("Control+g", `:${line}:${column}`, String(line));
    await this.see(".editor-instance .monaco-editor.focused");
  }

  /** The palette lists the commands that were known when it opened, so wait for the extension first. */
  command(title) {
    return this.#pick("F1", `>${title}`, title);
  }

  /** Moves down an open list to the row with `text`, and accepts it. Clicks are intercepted. */
  async #choose(rows, text) {
    const focused = this.page.locator(`${rows}.focused`);
    await this.see(rows, text);
    while (!(await focused.innerText()).includes(text)) {
      const before = await focused.getAttribute("data-index");
      await this.press("ArrowDown");
      await this.see(`${rows}.focused:not([data-index="${before}"])`);
    }
    await this.press("Enter");
  }

  acceptSuggestion(label) {
    return this.#choose(`${SUGGESTIONS} .monaco-list-row`, label);
  }

  async askForSuggestions(label) {
    await this.seeNo(SUGGESTIONS);
    await this.press("Control+Space");
    await this.suggestions(label);
  }

  async acceptFirstSuggestion(label) {
    assert.equal((await this.suggestions(label))[0], label);
    await this.press("Enter");
  }

  /** Gives a list the time to open wrongly, and then presses Enter once none is open. */
  async enterWithoutList() {
    await sleep(700);
    await this.seeNo(SUGGESTIONS);
    await this.press("Enter");
  }

  /** Waits until the Problems view has a row for exactly these rules. */
  async listsProblems(rules) {
    const look = async () => (await this.page.locator(".markers-panel .marker-code").allTextContents()).map((code) => code.replace(/[()]/g, "")).sort();
    assert.deepEqual(await until(look, (listed) => listed.join() === rules.join()), rules);
  }

  /** Returns the labels in the list of suggestions, once that has `label`. */
  async suggestions(label) {
    await this.see(`${SUGGESTIONS} .monaco-list-row`, label);
    return this.page.locator(`${SUGGESTIONS} .monaco-list-row .label-name`).allTextContents();
  }

  /**
   * VS Code cancels a request for actions whenever it asks by itself: after the cursor moves, and when its own providers
   * start. The bulb shows that VS Code is done, unless the bulb is left over from the cursor's last place.
   */
  async applyAction(title) {
    await this.finishesStarting();
    await this.page.waitForFunction((selector) => {
      const editor = globalThis.document.querySelector(".editor-instance");
      const cursor = editor.querySelector(".cursor").getBoundingClientRect();
      const bulbs = [...editor.querySelectorAll(selector)].filter((bulb) => bulb.checkVisibility({ visibilityProperty: true }));
      return bulbs.some((bulb) => Math.abs(bulb.getBoundingClientRect().top - cursor.top) < 1.5 * cursor.height);
    }, BULB);
    await this.press("Control+.");
    await this.#choose(".action-widget .monaco-list-row", title);
  }

  /** Waits until the editor shows `text`, whatever the spaces. */
  async shows(text) {
    const squeezed = (spaced) => spaced.replace(/[^\S\n]/g, "");
    const look = () =>
      this.page.locator(".editor-instance .view-line").evaluateAll((lines) =>
        lines.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent).join("\n"));
    const seen = await until(look, (shown) => squeezed(shown).includes(squeezed(text)));
    assert.ok(squeezed(seen).includes(squeezed(text)), `expected ${text} in\n${seen}`);
  }

  /** Saves once, and waits for the file to hold `expected`. */
  async saves(expected) {
    await this.press("Control+s");
    await this.holds(this.name, expected);
  }

  async holds(name, expected) {
    const file = path.join(this.folder, name);
    assert.equal(await until(() => existsSync(file) && readFileSync(file, "utf8"), (text) => text === expected), expected);
  }
}
