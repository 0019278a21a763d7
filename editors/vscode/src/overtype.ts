// VS Code types over only the closers that it inserted itself, and a suggestion brings its own.
import * as vscode from "vscode";
import { isServed } from "./documents";

const OPENERS = new Map(Object.entries({ ")": "(", "]": "[", "}": "{", '"': '"', "'": "'" }));
/** The last annotation key on a line, or else a path that stands on its own line. */
const ANCHORS = [/^.*(?=["'](?:pulumi\.com|upjet\.crossplane\.io)\/)/, /^.*(?=jsonpath=)/];

function count(text: string, character: string): number {
  return text.split(character).length - 1;
}

/** Whether `typed` closes something in an annotation that the next character closes already. */
function isClosedAlready(before: string, typed: string, after: string): boolean {
  const opener = OPENERS.get(typed);
  const anchor = ANCHORS.map((pattern) => pattern.exec(before)).find((match) => match !== null);
  if (opener === undefined || anchor === undefined || !after.startsWith(typed) || before.endsWith("\\")) {
    return false;
  }
  const inside = before.slice(anchor[0].length).replace(/\\./g, "");
  const whole = inside + after.replace(/\\./g, "");
  if (opener === typed) {
    return count(inside, typed) % 2 === 1 && count(whole, typed) % 2 === 0;
  }
  return count(inside, opener) > count(inside, typed) && count(whole, opener) <= count(whole, typed);
}

/** Closers that were typed again and are still to be deleted. They count from the end, so typing does not move them. */
let surplus: { document: vscode.TextDocument; fromEnd: number; length: number } | undefined;

function lengthOf(document: vscode.TextDocument): number {
  return document.offsetAt(new vscode.Position(document.lineCount, 0));
}

export function typeOverClosers(event: vscode.TextDocumentChangeEvent): void {
  const { document, contentChanges } = event;
  const [change] = contentChanges;
  const editor = vscode.window.activeTextEditor;
  if (change === undefined || editor?.document !== document) {
    return;
  }
  const cursor = change.rangeOffset + change.text.length;
  const isInsertion = contentChanges.length === 1 && change.rangeLength === 0 && event.reason === undefined;
  const fromEnd = lengthOf(document) - cursor;
  let length = isInsertion && surplus?.document === document && surplus.fromEnd === fromEnd ? surplus.length : 0;
  if (isInsertion && OPENERS.has(change.text) && isServed(document)) {
    const { start } = change.range;
    const { text } = document.lineAt(start);
    length += Number(isClosedAlready(text.slice(0, start.character), change.text, text.slice(start.character + 1 + length)));
  }
  surplus = length > 0 ? { document, fromEnd, length } : undefined;
  if (surplus !== undefined) {
    // VS Code refuses the edit if another key came first. That key's event then makes it again.
    const range = new vscode.Range(document.positionAt(cursor), document.positionAt(cursor + length));
    void editor.edit((builder) => { builder.delete(range); }, { undoStopBefore: false, undoStopAfter: false });
  }
}
