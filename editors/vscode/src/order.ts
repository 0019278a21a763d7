import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

interface Link {
  text: string;
  uri: string;
  line: number;
}

/** The server answers `iac-ls/showOrder` with this. */
export interface Order {
  mermaid: string;
  /** Each node's id leads to the code that the node stands for. */
  nodes: Record<string, Link[] | undefined>;
}

const STYLE = `
  label { position: fixed; top: 0; left: 0; right: 0; padding: 6px; background: var(--vscode-editor-background); }
  svg { margin-top: 36px; }
  label:has(:checked) ~ svg { max-width: 100%; height: auto; }
  [tabindex] { cursor: pointer; }`;

/** Makes each node that has code act on a click, and on Enter. */
function script(ids: string[]): string {
  return `
    const host = acquireVsCodeApi(), ids = new Set(${JSON.stringify(ids)});
    for (const node of document.querySelectorAll(".node[data-id]")) {
      if (!ids.has(node.dataset.id)) continue;
      node.setAttribute("tabindex", "0");
      node.addEventListener("click", () => host.postMessage(node.dataset.id));
      node.addEventListener("keydown", (event) => event.key === "Enter" && host.postMessage(node.dataset.id));
    }`;
}

async function draw(text: string): Promise<string> {
  // Mermaid is loaded only once a picture is asked for.
  const [{ default: mermaid }, { flowchart }] = await Promise.all([import("@mermaid-js/mermaid-base"), import("@mermaid-js/diagram-flowchart")]);
  const { Dark, HighContrast } = vscode.ColorThemeKind;
  const theme = [Dark, HighContrast].includes(vscode.window.activeColorTheme.kind) ? "dark" : "neutral";
  await mermaid.registerPlugins([flowchart]);
  mermaid.initialize({ theme, maxEdges: 10_000, maxTextSize: 5_000_000, flowchart: { useMaxWidth: false } });
  return (await mermaid.render("order", text)).svg;
}

async function openOneOf(links: Link[], viewColumn: vscode.ViewColumn | undefined): Promise<void> {
  const items = links.map((link) => ({ label: link.text, description: vscode.workspace.asRelativePath(vscode.Uri.parse(link.uri)), link }));
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { placeHolder: "Go to", matchOnDescription: true }) : items.at(0);
  if (chosen !== undefined) {
    const { uri, line } = chosen.link;
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { viewColumn, selection: new vscode.Range(line, 0, line, 0) });
  }
}

/** Opens the picture beside the editor. A click opens the code in that editor's column. */
export async function showPicture(order: Order, editor: vscode.TextEditor): Promise<void> {
  const [svg, nonce] = [await draw(order.mermaid), randomUUID()];
  const options = { enableScripts: true, localResourceRoots: [] };
  const panel = vscode.window.createWebviewPanel("iac-ls.order", "Order", vscode.ViewColumn.Beside, options);
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'`;
  panel.webview.html = `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <style>${STYLE}</style>
    <label><input type="checkbox" checked> Fit to width</label>
    ${svg}
    <script nonce="${nonce}">${script(Object.keys(order.nodes))}</script>`;
  panel.webview.onDidReceiveMessage((id: string) => openOneOf(order.nodes[id] ?? [], editor.viewColumn));
}
