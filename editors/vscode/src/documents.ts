import * as vscode from "vscode";
import files from "./files.json";

/** The server reads only kubectl commands in these files. */
const COMMAND_LANGUAGES = ["shellscript", "makefile", "dockerfile", "markdown"];
const COMMAND_NAMES = /(\.(sh|bash|mk|dockerfile|mdx?)|\/((GNU)?makefile|Dockerfile|Containerfile))$/i;

const LANGUAGES = [
  ...["yaml", "json", "helm", "KCL", "terraform", "opentofu"],
  ...["typescript", "typescriptreact", "javascript", "javascriptreact", "python", "go", "csharp", "java"],
  ...COMMAND_LANGUAGES,
];

function inAnyCase(text: string): string {
  return text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

// Files are matched by name, since other extensions give them language ids of their own.
const PATTERNS = [...files.names, ...files.endings.map((ending) => `*${inAnyCase(ending)}`)];

export const SELECTOR = [
  ...PATTERNS.map((pattern) => ({ scheme: "file", pattern: `**/${pattern}` })),
  ...LANGUAGES.flatMap((language) => [
    { scheme: "file", language },
    { scheme: "untitled", language },
  ]),
];

const INFRASTRUCTURE_NAMES = /(\.(tf|tofu)(\.json)?|\b(Pulumi(\.[^/]+)?\.ya?ml|kustomization(\.ya?ml)?))$/i;
// A marker is a tool's name, or a whole key where ordinary code has that name too.
const INFRASTRUCTURE_TEXT = new RegExp(["iac-ls", ...files.markers].join("|").replaceAll(".", "\\."), "i");

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

/** Repeats the server's own search for a kubectl or helm command that waits. */
function mayWait(text: string): boolean {
  if (text.includes("helm ") && text.includes("--timeout")) {
    return true;
  }
  return /wait|rollout/.test(text) && /kubectl|KUBECTL|\boc (wait|rollout|-|\\)|\bOC[)}]|\$OC/.test(text);
}

export function isInfrastructure(document: vscode.TextDocument): boolean {
  if (!isServed(document)) {
    return false;
  }
  if (COMMAND_NAMES.test(document.uri.path) || COMMAND_LANGUAGES.includes(document.languageId)) {
    return mayWait(document.getText());
  }
  if (INFRASTRUCTURE_NAMES.test(document.uri.path) || ["terraform", "opentofu"].includes(document.languageId)) {
    return true;
  }
  const text = document.getText();
  // A program runs kubectl only through Pulumi, so such a program mentions Pulumi.
  const isYaml = document.languageId === "yaml" || /\.ya?ml(\.\w+)?$/i.test(document.uri.path);
  const isManifest = /\bapiVersion"?(:| =)/.test(text) && /\bkind"?(:| =)/.test(text);
  return isManifest || INFRASTRUCTURE_TEXT.test(text) || (isYaml && mayWait(text));
}
