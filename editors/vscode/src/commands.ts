import * as vscode from "vscode";
import { type Order, showPicture } from "./order";
import type { Server } from "./server";

const ANSWER = vscode.Uri.parse("iac-ls-answer:Why is this waiting%3F");

/** Shows the last answer as a document that cannot be edited. */
class Answer implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private text = "";

  provideTextDocumentContent(): string {
    return this.text;
  }

  async show(lines: string[]): Promise<void> {
    this.text = lines.join("\n");
    this.changes.fire(ANSWER);
    await vscode.window.showTextDocument(ANSWER, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    throw new Error("open a file of infrastructure code first");
  }
  return editor;
}

async function ask<T>(server: Server, method: string, title: string, uri: vscode.Uri, position?: vscode.Position): Promise<T> {
  const client = await server.startedClient();
  const params = { textDocument: { uri: client.code2ProtocolConverter.asUri(uri) }, position };
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => client.sendRequest<T>(method, params));
}

function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error("kubectl is not run in a workspace that is not trusted");
  }
}

/** A notification turns `[text](command:…)` into a link, and these messages may quote a name or a server. */
function asNotice(message: string): string {
  return `iac-ls: ${message.replaceAll("](", "] (")}`;
}

function register(name: string, run: () => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, () =>
    run().catch((error: unknown) => {
      void vscode.window.showErrorMessage(asNotice(error instanceof Error ? error.message : String(error)));
    }));
}

/** Registers the commands that show a deployment's order, and those that ask a cluster. */
export function registerCommands(server: Server): vscode.Disposable[] {
  const answer = new Answer();
  return [
    vscode.workspace.registerTextDocumentContentProvider(ANSWER.scheme, answer),
    register("iac-ls.showOrder", async () => {
      const editor = activeEditor();
      await showPicture(await ask<Order>(server, "iac-ls/showOrder", "Reading the deployment", editor.document.uri), editor);
    }),
    register("iac-ls.whyWaiting", async () => {
      requireTrust();
      const { document, selection } = activeEditor();
      const { lines } = await ask<{ lines: string[] }>(server, "iac-ls/whyWaiting", "Asking the cluster", document.uri, selection.active);
      await answer.show(lines);
    }),
    register("iac-ls.fetchCrds", async () => {
      requireTrust();
      const open = vscode.window.activeTextEditor?.document.uri;
      const place = open?.scheme === "file" ? open : vscode.workspace.workspaceFolders?.at(0)?.uri;
      if (place === undefined) {
        throw new Error("open a folder first");
      }
      const { message } = await ask<{ message: string }>(server, "iac-ls/fetchCrds", "Fetching CRDs", place);
      void vscode.window.showInformationMessage(asNotice(message));
    }),
  ];
}
