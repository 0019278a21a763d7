// The whole workspace is checked, and the help fits the repository.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { FIXTURES, STATUS, commit, git, sharedCode, withOnly } from "./fixtures.mjs";

const FILES = JSON.parse(readFileSync(path.join(FIXTURES, "../workspace.json"), "utf8"));
const only = (...names) => withOnly(Object.fromEntries(names.map((name) => [name, FILES[name]])));

describe("a workspace", () => {
  const open = sharedCode();

  test("is checked with no file open, and its problems follow edits, deletions, branches and the setting", async (t) => {
    const editor = await open(t, undefined, (folder) => {
      only("wave.yaml", "deploy.sh")(folder);
      commit(folder);
    });
    const both = ["annotation-not-string", "wait-for-condition"];
    await editor.see(STATUS, "iac-ls: 2 problems");
    await editor.page.locator(STATUS).click();
    await editor.listsProblems(both);

    await editor.open("wave.yaml");
    await editor.see(".squiggly-error");
    await editor.listsProblems(both);
    await editor.command("iac-ls: Apply All Safe Fixes");
    await editor.listsProblems(["wait-for-condition"]);
    await editor.saves(FILES["wave.yaml"].replace("wave: 1", 'wave: "1"'));
    await editor.closeTab();
    rmSync(path.join(editor.folder, "deploy.sh"));
    await editor.see(`${STATUS} .codicon-check`);

    git(editor.folder, "switch", "--create", "mended");
    commit(editor.folder);
    git(editor.folder, "switch", "-");
    await editor.listsProblems(both);
    await editor.open("deploy.sh");
    await editor.closeTab();
    await editor.listsProblems(both);

    editor.write("other.yaml", FILES["wave.yaml"]);
    await editor.see(STATUS, "iac-ls: 3 problems");
    editor.write(".vscode/settings.json", JSON.stringify({ "iac-ls.diagnosticMode": "openFiles" }));
    await editor.seeNo('.markers-panel .monaco-list-row:has-text("other.yaml")');
  });

  test("of Argo CD is offered only the keys of Argo CD", async (t) => {
    const editor = await open(t, "app/job.yaml", only("application.yaml", "app/job.yaml"));
    await editor.see(`${STATUS} .codicon-check`);
    await editor.goTo(5, 5);
    await editor.press("Control+Space");
    const labels = await editor.suggestions("sync-wave");
    assert.ok(labels.every((label) => label.startsWith("argocd.argoproj.io/")), labels.join());
  });

  test("leads from a finding to an imported constant, which has its fix and its suggestions", async (t) => {
    const editor = await open(t, "waits.py", only("Pulumi.yaml", "job.py", "waits.py"));
    await editor.see(".squiggly-hint");
    await editor.goToAction(2, 22);
    await editor.applyAction("Change to");
    await editor.see(`${STATUS} .codicon-check`);
    await editor.goTo(2, 27);
    await editor.press(...Array(8).fill("Backspace"));
    await editor.type("Fa");
    await editor.acceptSuggestion("Failed");
    await editor.shows('WAIT = "condition=Failed"');
  });

  test("has a finding for a renamed resource until it gets an alias", async (t) => {
    const editor = await open(t, "space.py", (folder) => {
      only("Pulumi.yaml", "space.py")(folder);
      commit(folder);
    });
    await editor.goTo(4, 26);
    await editor.type("2");
    await editor.see(".squiggly-warning");
    await editor.goToAction(4, 25);
    await editor.applyAction("Add an alias");
    await editor.shows('aliases=[pulumi.Alias(name="ns")]');
    await editor.seeNo(".squiggly-warning");
  });

  test("offers the name of an object in another file", async (t) => {
    const editor = await open(t, "pod.py", only("Pulumi.yaml", "account.py", "pod.py", "deploy.sh"));
    await editor.see(STATUS, "iac-ls: 1 problem");
    await editor.goTo(3, 53);
    await editor.type("bu");
    await editor.acceptSuggestion("builder");
    await editor.shows('"service_account_name": "builder"');
  });

  test("shows the time in a hint that is cut, and real timeouts at the top of a hover", async (t) => {
    const editor = await open(t, "database.yaml", only("database.yaml"));
    await editor.see(".view-line", /50m\screate,\s1h\supdate,\s1h\sdelete/);
    await editor.page.setViewportSize({ width: 1280, height: 720 });
    await editor.goTo(5, 12);
    await editor.command("Show or Focus Hover");
    const lastRow = editor.page.locator(".monaco-hover tr", { hasText: "delete" });
    await lastRow.waitFor();
    const [row, hover] = await Promise.all([lastRow, editor.page.locator(".monaco-hover", { hasText: "upjet allows" })].map((part) => part.boundingBox()));
    assert.ok(row.y + row.height <= hover.y + hover.height, JSON.stringify({ row, hover }));
  });
});
