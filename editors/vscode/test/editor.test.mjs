import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { Code, eventually } from "./code.mjs";

const FIXTURES = path.resolve(import.meta.dirname, "../../../tests/fixtures/editor");
const STATUS = '[id$="iac-ls.status"]';
const expected = (name) => readFileSync(path.join(FIXTURES, `${name}.expected`), "utf8");

function withSettings(settings) {
  return (folder) => {
    mkdirSync(path.join(folder, ".vscode"));
    writeFileSync(path.join(folder, ".vscode/settings.json"), JSON.stringify(settings));
  };
}

/** Finishes `pulumi.com` inside quotes. The last letter must open the list by itself. */
async function completeKey(editor) {
  await editor.type("/s");
  await editor.see(".suggest-widget.visible");
  await editor.press("Escape");
  await editor.type("k");
  await editor.acceptSuggestion("pulumi.com/skipAwait");
}

describe("in a trusted workspace", () => {
  let code;
  before(async () => (code = await Code.launch()));
  after(() => code.close());

  async function open(t, file, prepare) {
    const editor = await code.open(FIXTURES, file, { prepare });
    t.after(() => editor.page.close());
    return editor;
  }

  test("a manifest is checked, fixed, completed and given an annotation", async (t) => {
    const editor = await open(t, "service.yaml");
    await editor.see(".squiggly-error");
    await editor.goTo(1, 1);
    await editor.press("F8");
    await editor.see(".marker-widget", "annotation-not-string");
    await editor.see(".peekview-title", "1 of 1 problem");
    // The status bar counts characters.
    await editor.see('[id="status.editor.selection"]', "Ln 5, Col 57");
    await editor.applyAction("Write the string");

    await editor.goTo(11, 16);
    await completeKey(editor);

    await editor.goTo(2, 1);
    await editor.applyAction("Set a timeout");
    await editor.saved((text) => assert.equal(text, expected("service.yaml")));
  });

  test("so is a program", async (t) => {
    const editor = await open(t, "program.py");
    await editor.see(".squiggly-warning");
    await editor.goTo(1, 1);
    await editor.press("F8");
    await editor.see(".marker-widget", "wait-for-condition");
    await editor.see('[id="status.editor.selection"]', "Ln 4, Col 87");
    await editor.applyAction("Change to");

    await editor.goTo(5, 49);
    await completeKey(editor);

    await editor.goTo(4, 5);
    await editor.applyAction("Set a timeout");
    await editor.saved((text) => assert.equal(text, expected("program.py")));
    await editor.see(".view-line", /waits\sfor\sComplete,\s5m/);
  });

  test("safe fixes are applied on save, after a restart too", async (t) => {
    const editor = await open(t, "service.yaml", withSettings({ "editor.codeActionsOnSave": { "source.fixAll.iac-ls": "explicit" } }));
    await editor.see(".squiggly-error");
    await editor.command("iac-ls: Restart Server");
    await editor.see(STATUS, "iac-ls");
    await editor.goTo(1, 1);
    await editor.saved((text) => assert.match(text, /patchForce: "true"/));
  });

  test("a setting reaches the server", async (t) => {
    const editor = await open(t, "service.yaml", withSettings({ "iac-ls.rules": { "annotation-not-string": "warning" } }));
    await editor.see(".squiggly-warning");
  });

  test("a missing binary gets a message that says what to do", async (t) => {
    const editor = await open(t, "service.yaml", withSettings({ "iac-ls.server.path": "/nowhere/iac-ls" }));
    await editor.see(".notification-toast", "Correct it, or clear it");
  });

  test("the server does not start for other code", async (t) => {
    const editor = await open(t, "notes.yaml", (folder) => writeFileSync(path.join(folder, "notes.yaml"), "a: b\n"));
    // Once one of its commands has run, the extension is certainly active.
    // A log that was made a moment ago cannot be shown yet, so the command may need repeating.
    await eventually(async () => {
      await editor.command("iac-ls: Show Log");
      await editor.see(".output-view", undefined, 3000);
    });
    assert.equal(await editor.page.locator(STATUS).count(), 0);
    await editor.goTo(2, 1);
    await editor.type("# pulumi");
    await editor.see(STATUS, "iac-ls");
  });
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
  assert.equal(existsSync(path.join(path.dirname(editor.file), "server.ran")), false);
});
