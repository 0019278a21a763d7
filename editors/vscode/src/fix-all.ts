import * as vscode from "vscode";

const KIND = "source.fixAll.iac-ls";

export async function fixAll(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    void vscode.window.showInformationMessage("iac-ls: Open a file to fix.");
    return;
  }
  const { document, selection } = editor;
  const actions = await vscode.commands.executeCommand<unknown[]>("vscode.executeCodeActionProvider", document.uri, selection, KIND);
  if (actions.length === 0) {
    void vscode.window.showInformationMessage("iac-ls: Nothing in this file has a safe fix.");
    return;
  }
  await vscode.commands.executeCommand("editor.action.sourceAction", { kind: KIND, apply: "first" });
}
