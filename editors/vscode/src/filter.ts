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
 * An open list takes Enter, and the server's next answer may come too late to close it. So no value may match one
 * that is typed out: VS Code then closes the list by itself, on that very key.
 */
export function closeOnFinishedValues(items: vscode.CompletionItem[], document: vscode.TextDocument, cursor: vscode.Position): void {
  const values = items.filter((item) => item.kind === vscode.CompletionItemKind.Value);
  const finished = values.map((item) => item.filterText ?? "").filter((text) => text !== "");
  for (const item of values) {
    const typed = item.range instanceof vscode.Range ? document.getText(new vscode.Range(item.range.start, cursor)) : "";
    const isLength = /^\d/.test(typeof item.label === "string" ? item.label : item.label.label);
    // Any further key may finish a length.
    let filter = isLength ? typed : (item.filterText ?? "");
    while (filter.length > typed.length && finished.some((value) => matches(value, filter))) {
      filter = filter.slice(0, -1);
    }
    item.filterText = filter === "" ? " " : filter;
  }
}
