import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { Code } from "./code.mjs";
import { FIXTURES, STATUS, sharedCode, withOnly, withSettings } from "./fixtures.mjs";

const expected = (name) => readFileSync(path.join(FIXTURES, `${name}.expected`), "utf8");
const FIX_ON_SAVE = { "editor.codeActionsOnSave": { "source.fixAll.iac-ls": "explicit" } };

/** Finishes `pulumi.com` inside quotes. The last letter must open the list by itself. */
async function completeKey(editor) {
  await editor.type("/s");
  await editor.see(".suggest-widget.visible");
  await editor.press("Escape");
  await editor.type("k");
  await editor.acceptSuggestion("pulumi.com/skipAwait");
  await editor.shows("pulumi.com/skipAwait");
}

describe("in a trusted workspace", () => {
  const open = sharedCode();

  test("a manifest is checked, fixed, completed and given an annotation", async (t) => {
    // F8 counts the problems of closed files too, so the file stands alone.
    const text = readFileSync(path.join(FIXTURES, "service.yaml"), "utf8");
    const editor = await open(t, "service.yaml", withOnly({ "service.yaml": text }));
    await editor.see(".squiggly-error");
    await editor.goTo(1, 1);
    await editor.press("F8");
    await editor.see(".marker-widget", "annotation-not-string");
    await editor.see(".peekview-title", "1 of 1 problem");
    // The status bar counts characters.
    await editor.see('[id="status.editor.selection"]', "Ln 5, Col 57");
    await editor.applyAction("Write the string");
    await editor.seeNo(".squiggly-error");

    await editor.goTo(11, 16);
    await completeKey(editor);

    await editor.goToAction(2, 1);
    await editor.applyAction("Set a timeout");
    await editor.shows("timeoutSeconds");
    await editor.saves(expected("service.yaml"));
  });

  test("so is a program", async (t) => {
    const editor = await open(t, "program.py");
    await editor.see(".squiggly-warning");
    await editor.goTo(1, 1);
    await editor.press("F8");
    await editor.see(".marker-widget", "wait-for-condition");
    await editor.see('[id="status.editor.selection"]', "Ln 4, Col 87");
    await editor.applyAction("Change to");
    await editor.seeNo(".squiggly-warning");

    await editor.goTo(5, 49);
    await completeKey(editor);

    await editor.goToAction(4, 5);
    await editor.applyAction("Set a timeout");
    await editor.shows("timeoutSeconds");
    await editor.saves(expected("program.py"));
    await editor.see(".view-line", /20m:\swaits\sfor\sComplete/);
  });

  test("safe fixes are applied on save, after a restart too", async (t) => {
    // Only the second server finds this configuration, so the warning shows that it is the one that answers.
    const server = `#!/bin/sh
[ -e "$0.ran" ] && echo 'rules.annotation-not-string = "warning"' > "$(dirname "$0")/iac-ls.toml"
touch "$0.ran"
exec "${process.env.IAC_LS_BINARY}" "$@"
`;
    const editor = await open(t, "service.yaml", (folder) => {
      writeFileSync(path.join(folder, "server"), server, { mode: 0o755 });
      withSettings({ ...FIX_ON_SAVE, "iac-ls.server.path": "./server" })(folder);
    });
    await editor.see(".squiggly-error");
    await editor.finishesStarting();
    await editor.command("iac-ls: Restart Server");
    await editor.see(".squiggly-warning");
    await editor.goTo(1, 1);
    await editor.saves(readFileSync(path.join(FIXTURES, "service.yaml"), "utf8").replace("true", '"true"'));
  });

  test("the command applies the safe fixes or says that there are none, and a hover's columns have room", async (t) => {
    const editor = await open(t, "service.yaml");
    await editor.see(".squiggly-error");
    await editor.command("iac-ls: Apply All Safe Fixes");
    await editor.shows('patchForce: "true"');
    await editor.command("iac-ls: Apply All Safe Fixes");
    await editor.see(".notification-toast", "Nothing in this file has a safe fix");

    await editor.goTo(2, 9);
    await editor.command("Show or Focus Hover");
    assert.equal(await editor.page.locator(".monaco-hover td").first().textContent(), "create\u2003\u2003");
  });

  test("a missing binary gets a message that says what to do", async (t) => {
    const editor = await open(t, "service.yaml", withSettings({ "iac-ls.server.path": "/nowhere/iac-ls" }));
    await editor.see(".notification-toast", "Correct it, or clear it");
  });

  test("the server does not start for other code", async (t) => {
    const editor = await open(t, "notes.yaml", withOnly({ "notes.yaml": "a: b\n" }));
    // Languages and commands are registered together. Once a command has answered, the extension is active.
    await editor.see('[id="status.editor.mode"]', "YAML");
    await editor.command("iac-ls: Apply All Safe Fixes");
    await editor.see(".notification-toast", "iac-ls");
    assert.equal(await editor.page.locator(STATUS).count(), 0);
    await editor.goTo(2, 1);
    await editor.type("# pulumi");
    await editor.see(STATUS, "iac-ls");
  });

  test("nor for a README or a script, until it has a wait", async (t) => {
    const files = { "README.md": "Install pulumi and kubectl.\n", "a.sh": "protoc --version &\nwait\n" };
    const editor = await open(t, "README.md", withOnly(files));
    await editor.see('[id="status.editor.mode"]', "Markdown");
    await editor.open("a.sh");
    await editor.see('[id="status.editor.mode"]', "Shell Script");
    await editor.command("iac-ls: Apply All Safe Fixes");
    await editor.see(".notification-toast", "iac-ls");
    assert.equal(await editor.page.locator(STATUS).count(), 0);
    await editor.goTo(3, 1);
    await editor.type("oc wait");
    await editor.see(STATUS, "iac-ls");
  });

  test("it starts for a workflow that only waits", async (t) => {
    const workflow = "jobs:\n  a:\n    steps:\n      - run: kubectl wait deploy/a --for=condition=Ready\n";
    const editor = await open(t, "ci.yml", withOnly({ "ci.yml": workflow }));
    await editor.see(".squiggly-warning");
  });

  for (const key of ["helm.sh/hook", "argocd.argoproj.io/hook", "kustomize.toolkit.fluxcd.io/prune"]) {
    test(`and for a chart's values that only have ${key}`, async (t) => {
      const editor = await open(t, "values.yaml", withOnly({ "values.yaml": `annotations:\n  ${key}: presync\n` }));
      await editor.see(".squiggly-warning");
    });
  }
});

test("an untrusted workspace cannot choose the binary", async (t) => {
  const code = await Code.launch({ trusting: false });
  t.after(() => code.close());
  const editor = await code.open(FIXTURES, "service.yaml", {
    prepare(folder) {
      writeFileSync(path.join(folder, "server"), '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
      withSettings({ "iac-ls.server.path": path.join(folder, "server") })(folder);
    },
  });
  await editor.see(".squiggly-error");
  assert.equal(existsSync(path.join(editor.folder, "server.ran")), false);
});
