// Makes the README's picture. `tests/run --screenshot` provides the editor and the package.
import path from "node:path";
import { Code } from "../test/code.mjs";

const repository = path.resolve(import.meta.dirname, "../../..");
const settings = {
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "breadcrumbs.enabled": false,
  "editor.hover.above": false,
  "editor.stickyScroll.enabled": false,
};
const code = await Code.launch({ settings });
try {
  const editor = await code.open(path.join(repository, "examples"), "kubernetes/app.yaml", { viewport: { width: 980, height: 700 } });
  await editor.see(".squiggly-warning");
  await editor.press("Control+b");
  await editor.goTo(21, 37);
  await editor.command("Show or Focus Hover");
  await editor.see(".monaco-hover", "Quick Fix...");
  await editor.see(".monaco-hover", "replaces the built-in wait");
  await editor.page.screenshot({ path: path.join(repository, "docs/screenshot.png") });
} finally {
  await code.close();
}
