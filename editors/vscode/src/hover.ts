import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** Pads the cells of a hover's table, which VS Code draws with no space between the columns. */
export const provideHover: Middleware["provideHover"] = async (document, position, token, next) => {
  const hover = await next(document, position, token);
  for (const part of hover?.contents ?? []) {
    if (part instanceof vscode.MarkdownString) {
      part.value = part.value.replace(/^\| (?!:--).*\|$/gm, (row) => row.replace(/ +\| /g, "&emsp;&emsp; | "));
    }
  }
  return hover;
};
