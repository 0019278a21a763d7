import * as vscode from "vscode";
import { DidChangeConfigurationNotification } from "vscode-languageclient/node";
import { registerCommands } from "./commands";
import { isInfrastructure } from "./documents";
import { fixAll } from "./fix-all";
import { typeOverClosers } from "./overtype";
import { Server } from "./server";
import { noteTyping, suggestInString } from "./suggest";
import { holdsInfrastructure } from "./workspace";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const current = new Server(context);
  server = current;

  const startForWorkspace = async (): Promise<void> => {
    if (!current.wasStarted && (await holdsInfrastructure())) {
      current.startOnce();
    }
  };
  // In any other workspace, the server waits for the first piece of infrastructure code.
  const startFor = (document: vscode.TextDocument): void => {
    if (!current.wasStarted && isInfrastructure(document)) {
      current.startOnce();
    }
  };

  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidChangeWorkspaceFolders(startForWorkspace),
    vscode.workspace.onDidChangeTextDocument((event) => {
      startFor(event.document);
      const client = current.runningClient;
      if (client !== undefined) {
        noteTyping(event);
        typeOverClosers(event);
        suggestInString(client, event).catch((error: unknown) => {
          current.log.debug(String(error));
        });
      }
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (current.wasStarted && event.affectsConfiguration("iac-ls.server.path")) {
        void current.restart();
      } else if (event.affectsConfiguration("iac-ls")) {
        // The server then asks for each folder's settings.
        void current.runningClient?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
        void startForWorkspace();
      }
    }),
    vscode.commands.registerCommand("iac-ls.restart", () => current.restart()),
    vscode.commands.registerCommand("iac-ls.showLog", () => {
      current.log.show();
    }),
    vscode.commands.registerCommand("iac-ls.fixAll", fixAll),
    ...registerCommands(current),
  );
  vscode.workspace.textDocuments.forEach(startFor);
  void startForWorkspace();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
