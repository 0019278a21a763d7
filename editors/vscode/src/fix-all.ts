import * as vscode from "vscode";

const KIND = "source.fixAll.iac-ls";

export async function fixAll(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    void vscode.window.showInformationMessage("iac-ls: Open a file to fix.");
    return;
  }
  const { document, selection } = editor;
  const version = document.version;
  // VS Code's own source action can be cancelled while it waits, and then does nothing, so the action is requested
  // here. The argument 1 asks VS Code to resolve the first action's edit.
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>("vscode.executeCodeActionProvider", document.uri, selection, KIND, 1);
  const edit = actions.at(0)?.edit;
  if (edit === undefined) {
    void vscode.window.showInformationMessage("iac-ls: Nothing in this file has a safe fix.");
  } else if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
    void vscode.window.showWarningMessage("iac-ls: The file changed, or cannot be edited, so nothing was fixed.");
  }
}
