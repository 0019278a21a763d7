// `tests/run` runs this against the control plane of tests/live, with a cache of its own.
import path from "node:path";
import { test } from "node:test";
import { Code } from "./code.mjs";
import { FIXTURES, STATUS } from "./fixtures.mjs";

const CLUSTER = path.resolve(FIXTURES, "../cluster");
const NOTICE = ".notification-toast";

test("both commands ask the cluster", async (t) => {
  const code = await Code.launch();
  t.after(() => code.close());
  const editor = await code.open(CLUSTER, "widget.yaml");
  await editor.see(`${STATUS} .codicon-check`);
  await editor.command("iac-ls: Fetch CRDs");
  await editor.see(NOTICE, "Stored 1 CRD of the context `test`");
  await editor.see(".squiggly-warning");
  await editor.command("iac-ls: Why is this waiting?");
  await editor.see(NOTICE, "has no widget.example.com `first`");

  await editor.open("no-key.yaml");
  await editor.command("iac-ls: Why is this waiting?");
  await editor.see(".view-line", /In.the.context.`test`/);
  await editor.see(".view-line", /`keys`/);
});

test("neither runs in a workspace that is not trusted", async (t) => {
  const code = await Code.launch({ trusting: false });
  t.after(() => code.close());
  const editor = await code.open(CLUSTER, "no-key.yaml");
  await editor.see(`${STATUS} .codicon-check`);
  for (const title of ["Why is this waiting?", "Fetch CRDs"]) {
    await editor.command(`iac-ls: ${title}`);
    await editor.see(NOTICE, "not trusted");
    await editor.command("Notifications: Clear All Notifications");
    await editor.seeNo(NOTICE);
  }
});
