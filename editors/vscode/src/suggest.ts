import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { CompletionRequest, CompletionTriggerKind, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { isServed } from "./documents";
import { closeOnFinishedValues, hiddenItem } from "./filter";

const TRIGGER_SUGGEST = "editor.action.triggerSuggest";

/** A line with one of these may hold a string, or a word of a command, which VS Code takes for a string too. */
const MAY_BE_IN_STRING = /["'`]|\b(wait|rollout)\b|--/;

/** Counts this extension's pending requests to open the suggestion list. */
let opening = 0;

/** VS Code may be about to open the list by itself in this version of a document, after a letter or an accepted item. */
let typed: { document: vscode.TextDocument; version: number; line: number } | undefined;
/** The next request is for a list that the user asked for, and that this extension opens again. */
let isReopening = false;

export function noteTyping(event: vscode.TextDocumentChangeEvent): void {
  const { document, contentChanges: [change] } = event;
  if (change !== undefined) {
    const isWord = /\w/.test(change.text);
    typed = isWord ? { document, version: document.version, line: change.range.start.line + change.text.split("\n").length - 1 } : undefined;
  }
}

/** Tells whether a request may come from Ctrl+Space. VS Code does not say so, and a wrong yes only costs a request. */
function mayBeByHand(document: vscode.TextDocument, position: vscode.Position): boolean {
  const followsTyping = typed?.document === document && typed.version === document.version && position.line <= typed.line;
  return !isReopening && !followsTyping;
}

/**
 * A list that was opened by hand freezes when nothing in it matches, and Enter then puts its old row in place of what
 * was typed. An automatic list closes instead.
 */
async function reopenAsAutomatic(): Promise<void> {
  await vscode.commands.executeCommand("hideSuggestWidget");
  isReopening = true;
  await vscode.commands.executeCommand(TRIGGER_SUGGEST, { auto: true });
}

function isLetter(event: vscode.TextDocumentChangeEvent): boolean {
  return /^\w$/.test(event.contentChanges[0]?.text ?? "") && event.reason === undefined;
}

/**
 * VS Code does not suggest while a word is typed inside a string. Turning that on for whole languages would change
 * every other extension's behaviour, so the list is opened only where this server has something to offer.
 */
export async function suggestInString(client: LanguageClient, event: vscode.TextDocumentChangeEvent): Promise<void> {
  const { document } = event;
  const [change] = event.contentChanges;
  if (change === undefined || !isLetter(event) || vscode.window.activeTextEditor?.document !== document || !isServed(document)) {
    return;
  }
  const position = change.range.start.translate(0, 1);
  if (!MAY_BE_IN_STRING.test(document.lineAt(position).text.slice(0, position.character))) {
    return;
  }
  const { version } = document;
  // The language client hears of this change after this listener, and must send the change to the server first.
  await setTimeout();
  const list = await client.sendRequest(CompletionRequest.type, {
    ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
    context: { triggerKind: CompletionTriggerKind.TriggerForIncompleteCompletions },
  });
  if (list === null || !("items" in list) || list.items.length === 0 || document.version !== version) {
    return;
  }
  opening += 1;
  try {
    await vscode.commands.executeCommand(TRIGGER_SUGGEST, { auto: true });
  } finally {
    opening -= 1;
  }
}

function nextLetter(token: vscode.CancellationToken): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      listeners.dispose();
      resolve();
    };
    const listeners = vscode.Disposable.from(
      token.onCancellationRequested(finish),
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (isLetter(event)) {
          finish();
        }
      }),
    );
  });
}

function dataOf(item: vscode.CompletionItem): { leadsOn?: boolean; alsoValid?: string[] } {
  return (item as { data?: object }).data ?? {};
}

export const provideCompletionItem: Middleware["provideCompletionItem"] = async (document, position, context, token, next) => {
  const isOurs = opening > 0 && context.triggerKind === vscode.CompletionTriggerKind.Invoke;
  const isByHand = !isOurs && context.triggerKind === vscode.CompletionTriggerKind.Invoke && mayBeByHand(document, position);
  [typed, isReopening] = [undefined, false];
  const { version } = document;
  const asked = isOurs ? { ...context, triggerKind: vscode.CompletionTriggerKind.TriggerForIncompleteCompletions } : context;
  const list = await next(document, position, asked, token);
  const items = Array.isArray(list) ? list : (list?.items ?? []);
  // The server knows this place, and has nothing to offer here for now.
  if (items.length === 0 && list instanceof vscode.CompletionList && list.isIncomplete === true) {
    return new vscode.CompletionList([hiddenItem(position)], true);
  }
  if (isByHand && items.length > 0 && !token.isCancellationRequested) {
    await (document.version === version ? reopenAsAutomatic() : vscode.commands.executeCommand("hideSuggestWidget"));
    return undefined;
  }
  // The cursor left the string before the list opened. A list waits for every provider, so holding this answer
  // keeps the other languages' suggestions from showing where nobody asked for them.
  if (isOurs && items.length === 0 && !token.isCancellationRequested) {
    await nextLetter(token);
  }
  for (const item of items) {
    if (dataOf(item).leadsOn === true) {
      // A list that counts as automatic closes once nothing in it matches.
      item.command = { command: TRIGGER_SUGGEST, title: "Suggest", arguments: [{ auto: true }] };
    }
  }
  closeOnFinishedValues(items, items.flatMap((item) => dataOf(item).alsoValid ?? []), document, position);
  // While it asks again for an incomplete list, VS Code keeps the old rows, and Enter accepts one.
  return new vscode.CompletionList(items, false);
};
