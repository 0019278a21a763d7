import * as vscode from "vscode";

// Files are matched by name, since other extensions give them language ids of their own.
const FILES = "**/{*.{yaml,yml,json,gotmpl,tmpl,tpl,ts,tsx,mts,cts,js,jsx,mjs,cjs,py,go,cs,java,tf,tofu},Kustomization}";
const LANGUAGES = ["yaml", "json", "helm", "typescript", "javascript", "python", "go", "csharp", "java", "terraform", "opentofu"];

export const SELECTOR = [
  { scheme: "file", pattern: FILES },
  ...LANGUAGES.flatMap((language) => [
    { scheme: "file", language },
    { scheme: "untitled", language },
  ]),
];

const INFRASTRUCTURE_NAMES = /(\.(tf|tofu)(\.json)?|\b(Pulumi(\.[^/]+)?|kustomization)\.ya?ml)$/;
const INFRASTRUCTURE_TEXT = /pulumi|upjet/i;

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

export function isInfrastructure(document: vscode.TextDocument): boolean {
  if (!isServed(document)) {
    return false;
  }
  const text = document.getText();
  const isManifest = /\bapiVersion"?:/.test(text) && /\bkind"?:/.test(text);
  return isManifest || INFRASTRUCTURE_NAMES.test(document.uri.path) || INFRASTRUCTURE_TEXT.test(text);
}
