// Tests the picture of a deployment's order.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { FIXTURES, STATUS, sharedCode, withOnly } from "./fixtures.mjs";

const HOOK = readFileSync(path.resolve(FIXTURES, "../../../examples/gitops/hook.yaml"), "utf8");

async function showOrder(editor) {
  await editor.see(STATUS);
  await editor.command("iac-ls: Show Order");
  return editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
}

describe("order", () => {
  const open = sharedCode();

  test("a deadlock is marked, and a click goes to the code", async (t) => {
    const editor = await open(t, "hook.yaml", withOnly({ "hook.yaml": HOOK }));
    const picture = await showOrder(editor);
    await picture.locator(".node.deadlock", { hasText: "waits for nothing" }).click();
    await editor.see('[id="status.editor.selection"]', "Ln 18,");
  });

  test("a name stays text", async (t) => {
    const names = ['a"] --> b["c', "<img src=x>&amp;", "**a**_b_#35;$$x$$", "fa:fa-user", "www.example.com", "end;%%{x}%%"];
    const jobs = names.map((name) => `new k8s.batch.v1.Job(${JSON.stringify(name)}, {});`);
    const program = ['import * as k8s from "@pulumi/kubernetes";', ...jobs].join("\n");
    const picture = await showOrder(await open(t, "index.ts", withOnly({ "index.ts": program })));
    await picture.locator(".node").first().waitFor();
    const labels = (await picture.locator(".node").allTextContents()).map((label) => label.split("waits for")[0].trim());
    assert.deepEqual(labels.filter((label) => label.startsWith("Job")).sort(), names.map((name) => `Job ${name}`).sort());
  });
});
