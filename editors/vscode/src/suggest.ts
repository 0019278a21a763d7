import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { CompletionRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { isServed } from "./documents";

const TRIGGER_SUGGEST = "editor.action.triggerSuggest";

/**
 * VS Code does not suggest while a word is typed inside a string. Turning that on for whole languages would change
 * every other extension's behaviour, so the list is opened only where this server has something to offer.
 */
export async function suggestInString(client: LanguageClient, event: vscode.TextDocumentChangeEvent): Promise<void> {
  const { document } = event;
  const [change] = event.contentChanges;
  const isTypedLetter = change !== undefined && /^\w$/.test(change.text) && event.reason === undefined;
  if (!isTypedLetter || vscode.window.activeTextEditor?.document !== document || !isServed(document)) {
    return;
  }
  const position = change.range.start.translate(0, 1);
  if (!/["'`]/.test(document.lineAt(position).text.slice(0, position.character))) {
    return;
  }
  const { version } = document;
  // The client hears of the same change after this listener, and must send it first.
  await setTimeout();
  const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  const list = await client.sendRequest(CompletionRequest.type, params);
  if (list !== null && "items" in list && list.items.length > 0 && document.version === version) {
    await vscode.commands.executeCommand(TRIGGER_SUGGEST, { auto: true });
  }
}

/** After a key or the start of a value is accepted, goes straight on to what follows it. */
export const chainSuggestions: Middleware["provideCompletionItem"] = async (document, position, context, token, next) => {
  const list = await next(document, position, context, token);
  for (const item of Array.isArray(list) ? list : (list?.items ?? [])) {
    const endsKey = typeof item.insertText === "string" && item.insertText.endsWith(": ");
    if (endsKey || item.kind === vscode.CompletionItemKind.Keyword) {
      item.command = { command: TRIGGER_SUGGEST, title: "Suggest" };
    }
  }
  return list;
};
