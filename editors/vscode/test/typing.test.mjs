// Types the keystrokes in tests/fixtures/typing.json, which Neovim's tests type too.
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { FIXTURES, STATUS, sharedCode, withFiles } from "./fixtures.mjs";

const CASES = JSON.parse(readFileSync(path.join(FIXTURES, "../typing.json"), "utf8"));

describe("typing", () => {
  const open = sharedCode();

  test("is never disturbed", async (t) => {
    const files = Object.fromEntries(CASES.map(({ file, before }) => [file, before.replace("‸", "")]));
    const editor = await open(t, "a.yaml", withFiles({ ...files, "a.yaml": "annotations:\n  pulumi.com/waitFor: " }));
    await editor.see(STATUS, "problems");

    await t.test("a finding on what was typed comes after a pause", async () => {
      await editor.goTo(2, 23);
      await editor.type("json");
      await editor.see(".squiggly-error");
    });

    for (const { name, file, before, steps, after } of CASES) {
      await t.test(name, async () => {
        await editor.open(file);
        const lines = before.split("‸")[0].split("\n");
        await editor.goTo(lines.length, lines.at(-1).length + 1);
        for (const step of steps) {
          if (step === "enter") await editor.enterWithoutList();
          else if (step.ask) await editor.askForSuggestions(step.ask);
          else if (step.key) await editor.press(step.key);
          else if (step.accept ?? step.offered) await editor.acceptSuggestion(step.accept ?? step.offered);
          else if (step.first) await editor.acceptFirstSuggestion(step.first);
          else await editor.type(step.type, step.delay);
        }
        await editor.shows(after);
      });
    }
  });
});
