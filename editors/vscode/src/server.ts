import * as vscode from "vscode";
import { LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import { SELECTOR } from "./documents";
import { provideHover } from "./hover";
import { type ServerStatus, StatusItem } from "./status";
import { provideCompletionItem } from "./suggest";

/**
 * Asks the server for its `iac-ls/status` notifications, and to push all diagnostics. Pulled ones vanish when their tab
 * closes, which is long before VS Code closes the document.
 */
const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { iacLsStatus: true };
    delete capabilities.textDocument?.diagnostic;
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

/** Owns the language server's process, its log and its status item. */
export class Server {
  readonly log = vscode.window.createOutputChannel("iac-ls", { log: true });
  private readonly status = new StatusItem();
  private client: LanguageClient | undefined;
  private lastRestart: Promise<void> | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(this.log, this.status);
  }

  get wasStarted(): boolean {
    return this.lastRestart !== undefined;
  }

  get runningClient(): LanguageClient | undefined {
    return this.client?.isRunning() === true ? this.client : undefined;
  }

  startOnce(): void {
    if (!this.wasStarted) {
      void this.restart();
    }
  }

  /** Returns the client once the server runs, and starts the server if need be. */
  async startedClient(): Promise<LanguageClient> {
    this.startOnce();
    await this.lastRestart;
    if (this.runningClient === undefined) {
      throw new Error("the server is not running. `iac-ls: Show Log` says why");
    }
    return this.runningClient;
  }

  /** Restarts queue up, so that two servers never run at once. */
  restart(): Promise<void> {
    this.lastRestart = (this.lastRestart ?? Promise.resolve())
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        void this.reportFailure(error instanceof Error ? error.message : String(error));
      });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.runningClient;
    this.client = undefined;
    await client?.dispose();
  }

  private async start(): Promise<void> {
    const command = await findBinary(this.context);
    this.log.info(`Starting ${command}`);
    this.client = new LanguageClient(
      "iac-ls",
      { command, args: ["serve"] },
      {
        documentSelector: SELECTOR,
        outputChannel: this.log,
        initializationOptions: vscode.workspace.getConfiguration().get("iac-ls"),
        middleware: { provideCompletionItem, provideHover },
      },
    );
    this.client.registerFeature(OWN_CAPABILITIES);
    this.client.onNotification("iac-ls/status", (status: ServerStatus) => {
      this.status.setStatus(status);
    });
    this.client.onDidChangeState(({ newState }) => {
      this.status.setState(newState);
    });
    await this.client.start();
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    this.status.setState(State.Stopped);
    if ((await vscode.window.showErrorMessage(`iac-ls: ${message}`, "Open Settings")) !== undefined) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "iac-ls.server.path");
    }
  }
}
