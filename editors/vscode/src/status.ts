import * as vscode from "vscode";
import { State } from "vscode-languageclient/node";

export interface ServerStatus {
  /** Lists the errors in the configuration. */
  errors: string[];
  isChecking: boolean;
}

/** Returns how many of the server's findings the Problems view lists, which leaves hints out. */
function countProblems(): number {
  const all = vscode.languages.getDiagnostics().flatMap(([, diagnostics]) => diagnostics);
  return all.filter(({ source, severity }) => source === "iac-ls" && severity !== vscode.DiagnosticSeverity.Hint).length;
}

/** Shows in the status bar whether the server runs, whether it is still checking, and what it has found. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("iac-ls.status", vscode.StatusBarAlignment.Right);
  private readonly listener = vscode.languages.onDidChangeDiagnostics(() => {
    this.draw();
  });
  private state: State | undefined;
  private status: ServerStatus = { errors: [], isChecking: false };

  constructor() {
    this.item.name = "iac-ls";
  }

  setState(state: State): void {
    this.state = state;
    if (state !== State.Running) {
      this.status = { errors: [], isChecking: false };
    }
    this.draw();
  }

  setStatus(status: ServerStatus): void {
    this.status = status;
    this.draw();
  }

  dispose(): void {
    this.listener.dispose();
    this.item.dispose();
  }

  private draw(): void {
    if (this.state === undefined) {
      return;
    }
    const { errors, isChecking } = this.status;
    const count = countProblems();
    const problems = `${String(count)} ${count === 1 ? "problem" : "problems"}`;
    if (errors.length > 0) {
      this.show("$(warning) iac-ls: configuration error", `${errors.join("\n")}\nThe other settings apply.`, false);
    } else if (this.state !== State.Running && this.state !== State.Starting) {
      this.show("$(error) iac-ls", "iac-ls is stopped.", false);
    } else if (isChecking || this.state === State.Starting) {
      this.show(`$(loading~spin) iac-ls: checking${count > 0 ? `, ${problems}` : ""}`, "iac-ls is checking the workspace.", count > 0);
    } else if (count > 0) {
      this.show(`$(warning) iac-ls: ${problems}`, `iac-ls has found ${problems}.`, true);
    } else {
      this.show("$(check) iac-ls", "iac-ls has found no problems.", false);
    }
    this.item.backgroundColor = errors.length > 0 ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  }

  private show(text: string, tooltip: string, leadsToProblems: boolean): void {
    this.item.text = text;
    this.item.tooltip = `${tooltip} Click to show ${leadsToProblems ? "the problems" : "its log"}.`;
    this.item.command = leadsToProblems ? "workbench.action.problems.focus" : "iac-ls.showLog";
    this.item.show();
  }
}
