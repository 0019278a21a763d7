import * as vscode from "vscode";

function matches(typed: string, text: string): boolean {
  let at = 0;
  for (const letter of typed.toLowerCase()) {
    at = text.toLowerCase().indexOf(letter, at) + 1;
    if (at === 0) {
      return false;
    }
  }
  return true;
}

/**
 * Makes sure that no suggestion matches a value that is fully typed, so that VS Code closes the list on the value's
 * last key. An open list would take Enter, and the server's next answer may come too late to close the list.
 */
export function closeOnFinishedValues(items: vscode.CompletionItem[], alsoValid: string[], document: vscode.TextDocument, cursor: vscode.Position): void {
  const values = items.filter((item) => item.kind === vscode.CompletionItemKind.Value);
  const finished = values.map((item) => item.filterText ?? "").concat(alsoValid).filter((text) => text !== "");
  for (const item of values) {
    const typed = item.range instanceof vscode.Range ? document.getText(new vscode.Range(item.range.start, cursor)) : "";
    const isLength = /^\d/.test(typeof item.label === "string" ? item.label : item.label.label);
    // Any further key may finish a duration.
    let filter = isLength ? typed : (item.filterText ?? "");
    while (filter.length > typed.length && finished.some((value) => matches(value, filter))) {
      filter = filter.slice(0, -1);
    }
    item.filterText = filter === "" ? " " : filter;
  }
}

/**
 * Returns an item that matches nothing on the line. When no provider has an item, VS Code lists the words of the
 * document with the first selected, and Enter then replaces a finished value.
 */
export function hiddenItem(cursor: vscode.Position): vscode.CompletionItem {
  const item = new vscode.CompletionItem("iac-ls");
  item.filterText = "\0";
  item.insertText = "";
  item.range = new vscode.Range(cursor.with({ character: 0 }), cursor);
  return item;
}
