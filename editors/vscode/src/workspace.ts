import * as vscode from "vscode";

const OTHER_PEOPLES_CODE = "**/{node_modules,.terraform,.venv,site-packages,vendor}/**";
const PLAIN_NAMES = "**/{Pulumi.yaml,Chart.yaml,kustomization.yaml,iac-ls.toml,*.tf,*.tofu}";
/** A repository of manifests has one among this many of its YAML files. */
const MOST_YAML_FILES = 100;

/** Tells whether a folder that is to be checked whole plainly holds infrastructure code. */
export async function holdsInfrastructure(): Promise<boolean> {
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    const isChecked = vscode.workspace.getConfiguration("iac-ls", folder).get("diagnosticMode") !== "openFiles";
    if (isChecked && ((await find(folder, PLAIN_NAMES, 1)).length > 0 || (await hasManifest(folder)))) {
      return true;
    }
  }
  return false;
}

function find(folder: vscode.WorkspaceFolder, pattern: string, most: number): Thenable<vscode.Uri[]> {
  return vscode.workspace.findFiles(new vscode.RelativePattern(folder, pattern), OTHER_PEOPLES_CODE, most);
}

async function hasManifest(folder: vscode.WorkspaceFolder): Promise<boolean> {
  for (const file of await find(folder, "**/*.{yaml,yml}", MOST_YAML_FILES)) {
    const bytes = await vscode.workspace.fs.readFile(file).then(undefined, () => new Uint8Array());
    if (/^\uFEFF?apiVersion:/m.test(new TextDecoder().decode(bytes))) {
      return true;
    }
  }
  return false;
}
