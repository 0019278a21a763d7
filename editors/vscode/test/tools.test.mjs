// Tests the features for kubectl, Terraform and Crossplane.
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { FIXTURES, sharedCode, withFiles } from "./fixtures.mjs";

const read = (name) => readFileSync(path.resolve(FIXTURES, name), "utf8");
const CRD = read("../widget-crd.yaml");

describe("tools", () => {
  const open = sharedCode();

  test("a wait in a script is fixed and completed", async (t) => {
    const script = (first, rest) => `#!/bin/sh\nkubectl ${first}\n${rest}`;
    const editor = await open(t, "a.sh", withFiles({ "a.sh": script("wait deploy/a --for=condition=Ready", "") }));
    await editor.see(".squiggly-warning");
    await editor.goTo(1, 1);
    await editor.press("F8");
    await editor.see(".marker-widget", "wait-for-condition");
    // A line with no indent has its light bulb on the next line, which this widget pushes away.
    await editor.press("Escape");
    await editor.applyAction("rollout status");
    await editor.seeNo(".squiggly-warning");

    await editor.goTo(3, 1);
    await editor.type("kubectl wait job/a --for=");
    await editor.acceptSuggestion("condition=Complete");
    await editor.shows("--for=condition=Complete");
    await editor.saves(script("rollout status deploy/a --timeout=30s", "kubectl wait job/a --for=condition=Complete"));
  });

  test("one action migrates a secret in two files", async (t) => {
    const files = { "main.tf": read("../secret/main.tf"), "secret.tf": read("../secret/secret.tf") };
    const editor = await open(t, "main.tf", withFiles(files));
    await editor.see(".squiggly-hint");
    await editor.goToAction(3, 4);
    await editor.applyAction("Keep this secret out of the state");
    await editor.shows("_wo_version");
    await editor.command("File: Save All");
    for (const name of Object.keys(files)) await editor.holds(name, read(`../secret/${name}.expected`));
  });

  test("a step of a path leads to its field in the CRD", async (t) => {
    const editor = await open(t, "widget.yaml", withFiles({ "crd.yaml": CRD }));
    await editor.see(".squiggly-warning");
    await editor.goTo(5, 38);
    await editor.press("F12");
    await editor.see('.editor-instance .monaco-editor[data-uri$="/crd.yaml"]');
    await editor.see('[id="status.editor.selection"]', "Ln 22, Col 13");
  });

  test("a readiness check is completed from the composed kind", async (t) => {
    const composition = read("../composition.yaml");
    const editor = await open(t, "a.yaml", withFiles({ "a.yaml": composition, "crd.yaml": CRD }));
    // An object is compared with a string. That shows only once the CRD has been found.
    await editor.see(".squiggly-warning");
    await editor.goTo(11, 28);
    await editor.type(".ph");
    await editor.acceptSuggestion("phase");
    await editor.seeNo(".squiggly-warning");
    await editor.saves(composition.replace("status", "status.phase"));
  });
});
