// Every file is reached, and its findings stay current without a keystroke.
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { FIXTURES, STATUS, commit, sharedCode, withFiles } from "./fixtures.mjs";

const read = (name) => readFileSync(path.resolve(FIXTURES, name), "utf8");
const CRD = read("../widget-crd.yaml");

/** Returns a text with one finding, in the language of the given file. */
function mistakeFor(name) {
  const wait = "kubectl wait deploy/a --for=condition=Ready\n";
  if (/\.(sh|bash)$|^deploy$/.test(name)) return `#!/bin/sh\n${wait}`;
  if (/makefile$|\.mk$/i.test(name)) return `a:\n\t${wait}`;
  if (/(docker|container)file/i.test(name)) return `FROM a\nRUN ${wait}`;
  if (/\.mdx?$/.test(name)) return `~~~sh\n${wait}~~~\n`;
  if (name.includes(".json")) return '{"annotations": {"pulumi.com/patchForce": true}}';
  return `${/\.([cm]?[jt]sx?|go|cs|java)$/.test(name) ? "//" : "#"} iac-ls: ignore[nothing]\n`;
}

describe("findings", () => {
  const open = sharedCode();

  test("a Terraform file follows a commit, and every other file that `check` reads is served", async (t) => {
    const listed = JSON.parse(readFileSync(path.join(import.meta.dirname, "../src/files.json"), "utf8"));
    const names = [...listed.names, ...listed.endings.map((ending) => `a${ending}`), "compose.yaml", "B.YAML", "Dockerfile.prod", "deploy"];
    const files = Object.fromEntries(names.map((name) => [name, mistakeFor(name)]));
    const rules = '[rules]\nunused-ignore = "info"\nannotation-not-string = "info"\nwait-for-condition = "info"';
    const editor = await open(t, "main.tf", (folder) => {
      commit(folder);
      withFiles({ ...files, "iac-ls.toml": rules, "main.tf": read("main.tf").replace("var.password", "var.other") })(folder);
    });
    await editor.see(".squiggly-error");
    await editor.see(".squiggly-warning");
    commit(editor.folder);
    await editor.seeNo(".squiggly-warning");
    for (const name of names) {
      await editor.open(name);
      await editor.see(`[data-uri$="/${name}"] .squiggly-info`);
    }
  });

  test("they follow a CRD, a setting, the configuration file and a version", async (t) => {
    const project = { "crd.yaml": CRD, "Pulumi.yaml": "runtime: nodejs" };
    const editor = await open(t, "widget.yaml", withFiles(project));
    await editor.see(".squiggly-warning");
    editor.write(".vscode/settings.json", JSON.stringify({ "iac-ls.rules": { "wait-for-path": "error" } }));
    await editor.see(".squiggly-error");
    editor.write("iac-ls.toml", 'rules.wait-for-path = "info"');
    await editor.see(".squiggly-info");
    editor.write("crd.yaml", CRD.replace("phase:", "phaze:"));
    await editor.seeNo(".squiggly-info");
    editor.write("package.json", JSON.stringify({ dependencies: { "@pulumi/kubernetes": "4.17.0" } }));
    await editor.see(".squiggly-warning");
  });

  test("an action turns a proposal on, and a configuration error shows until it is mended", async (t) => {
    const manifest = read("widget.yaml").replace(/waitFor.*/, "skipAwait: ready");
    const editor = await open(t, "widget.yaml", withFiles({ "widget.yaml": manifest }));
    await editor.see(".squiggly-warning");
    await editor.goTo(5, 29);
    await editor.applyAction("Turn on the");
    await editor.holds("iac-ls.toml", 'proposals = ["skip-await-modes"]\n');
    await editor.seeNo(".squiggly-warning");

    editor.write("iac-ls.toml", "colour = true");
    await editor.see(".notification-toast", "unknown field `colour`");
    await editor.see(STATUS, "configuration error");
    editor.write("iac-ls.toml", "");
    await editor.see(STATUS, "problems");
  });
});
