import * as vscode from "vscode";
import { LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import { SELECTOR } from "./documents";
import { provideHover } from "./hover";
import { provideCompletionItem } from "./suggest";

/** Asks the server for its `iac-ls/status` notifications. */
const STATUS_FEATURE: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { iacLsStatus: true };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

/** Owns the language server's process, its log and its status item. */
export class Server {
  readonly log = vscode.window.createOutputChannel("iac-ls", { log: true });
  private readonly status = vscode.window.createStatusBarItem("iac-ls.status", vscode.StatusBarAlignment.Right);
  private client: LanguageClient | undefined;
  /** Lists the errors in the configuration. */
  private errors: string[] = [];
  private lastRestart: Promise<void> | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.status.name = "iac-ls";
    this.status.command = "iac-ls.showLog";
    context.subscriptions.push(this.log, this.status);
  }

  get wasStarted(): boolean {
    return this.lastRestart !== undefined;
  }

  get runningClient(): LanguageClient | undefined {
    return this.client?.isRunning() === true ? this.client : undefined;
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
    this.client.registerFeature(STATUS_FEATURE);
    this.client.onNotification("iac-ls/status", ({ errors }: { errors: string[] }) => {
      this.errors = errors;
      this.show(State.Running);
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) {
        this.errors = [];
      }
      this.show(newState);
    });
    await this.client.start();
  }

  private show(state: State): void {
    const isUp = state === State.Running || state === State.Starting;
    if (this.errors.length > 0) {
      this.status.text = "$(warning) iac-ls: configuration error";
      this.status.tooltip = `${this.errors.join("\n")}\nThe other settings apply. Click to show the log.`;
      this.status.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    } else {
      this.status.text = `$(${state === State.Starting ? "loading~spin" : isUp ? "check" : "error"}) iac-ls`;
      this.status.tooltip = `iac-ls is ${isUp ? "running" : "stopped"}. Click to show its log.`;
      this.status.backgroundColor = undefined;
    }
    this.status.show();
  }

  private async reportFailure(message: string): Promise<void> {
    this.log.error(message);
    this.show(State.Stopped);
    if ((await vscode.window.showErrorMessage(`iac-ls: ${message}`, "Open Settings")) !== undefined) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "iac-ls.server.path");
    }
  }
}
