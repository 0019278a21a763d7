// Lets the user type over the closing quotes and brackets that a suggestion inserted. VS Code does that only for those
// that it inserted itself.
import * as vscode from "vscode";
import { isServed } from "./documents";
import files from "./files.json";

const OPENERS = new Map(Object.entries({ ")": "(", "]": "[", "}": "{" }));
const DOMAINS = files.domains.map((domain) => domain.replaceAll(".", "\\.")).join("|");
const FROM_KEY = new RegExp(`^.*(["'](?:${DOMAINS})/.*)$`);
const FROM_PLAIN_KEY = new RegExp(`^\\s*((?:${DOMAINS})/.*)$`);
const FROM_PATH = /^.*?(["'`]?)jsonpath=((?:(?!jsonpath=).)*)$/;
const IN_GO_WRAPPER = /^"[^"]*"[\]:= ]+\w+\.String\("[^"]*"$/;

function count(text: string, character: string): number {
  return text.split(character).length - 1;
}

function closesPath(before: string, typed: string, after: string): boolean {
  const [, quote = "", path] = FROM_PATH.exec(before) ?? [];
  const opener = OPENERS.get(typed);
  if (path === undefined || opener === undefined || (quote !== "" && path.includes(quote))) {
    return false;
  }
  const whole = path + (quote === "" ? after : (after.split(quote)[0] ?? ""));
  return count(path, opener) > count(path, typed) && count(whole, opener) <= count(whole, typed);
}

/** Tells whether `typed` closes an annotation's string, or its path's bracket, that the next character already closes. */
function isClosedAlready(line: string, typed: string, rest: string): boolean {
  const [before, after] = [line.replace(/\\./g, ""), rest.replace(/\\./g, "")];
  if (!rest.startsWith(typed) || before.endsWith("\\")) {
    return false;
  }
  const entry = (FROM_KEY.exec(before) ?? FROM_PLAIN_KEY.exec(before))?.[1] ?? "";
  if (typed === '"' || typed === "'") {
    return count(entry, typed) % 2 === 1 && count(entry + after, typed) % 2 === 0;
  }
  return closesPath(before, typed, after) || (typed === ")" && IN_GO_WRAPPER.test(entry));
}

/** Holds, for each cursor, the closing characters after it that were typed again and must still be deleted. */
let surplus: { document: vscode.TextDocument; closers: string[] } | undefined;

export function typeOverClosers({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
  const editor = vscode.window.activeTextEditor;
  if (contentChanges.length === 0 || editor?.document !== document) {
    return;
  }
  const earlier = surplus?.document === document ? surplus.closers : [];
  surplus = undefined;
  if (reason !== undefined || contentChanges.some((change) => change.rangeLength > 0) || !isServed(document)) {
    return;
  }
  const ranges: vscode.Range[] = [];
  let inserted = 0;
  for (const [index, change] of [...contentChanges].sort((a, b) => a.rangeOffset - b.rangeOffset).entries()) {
    inserted += change.text.length;
    const cursor = document.positionAt(change.rangeOffset + inserted);
    const { text } = document.lineAt(cursor);
    const after = text.slice(cursor.character);
    const waiting = earlier[index] ?? "";
    let length = after.startsWith(waiting) ? waiting.length : 0;
    if (change.text.length === 1 && isClosedAlready(text.slice(0, cursor.character - 1), change.text, after.slice(length))) {
      length += 1;
    }
    ranges.push(new vscode.Range(cursor, cursor.translate(0, length)));
  }
  if (ranges.some((range) => !range.isEmpty)) {
    surplus = { document, closers: ranges.map((range) => document.getText(range)) };
    // VS Code refuses the edit if another key came first. That key's event then makes the edit again.
    const deleteAll = (builder: vscode.TextEditorEdit): void => {
      for (const range of ranges) {
        builder.delete(range);
      }
    };
    void editor.edit(deleteAll, { undoStopBefore: false, undoStopAfter: false });
  }
}
