// Builds a .vsix for one platform, with the server inside.
// Usage: npm run package -- [--server BINARY] [--target VSCODE_PLATFORM] [--out FILE]
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.resolve(import.meta.dirname, "..");
const repository = path.resolve(extension, "../..");
const { values } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string" },
  },
});

function buildServer() {
  const cargo = ["build", "--release", "--locked", "--bin", "iac-ls", "--message-format", "json-render-diagnostics"];
  const output = execFileSync("cargo", cargo, { cwd: repository, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 26 });
  return output.trim().split("\n").map((line) => JSON.parse(line)).findLast((message) => message.executable).executable;
}

/** Returns the licence files of the npm packages that the bundled files come from. */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders].flatMap((folder) =>
    readdirSync(path.join(extension, folder))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder}\n\n${readFileSync(path.join(extension, folder, name), "utf8")}`),
  );
}

const server = values.server ?? buildServer();
const bin = path.join(extension, "bin");
rmSync(bin, { recursive: true, force: true });
mkdirSync(bin);
copyFileSync(server, path.join(bin, values.target.startsWith("win32") ? "iac-ls.exe" : "iac-ls"));
copyFileSync(path.join(repository, "LICENSE"), path.join(extension, "LICENSE"));
// A release's archive has the licence files beside the binary.
const serverLicences = path.join(path.dirname(server), "LICENSE-THIRD-PARTY");
if (existsSync(serverLicences)) copyFileSync(serverLicences, path.join(bin, "LICENSE-THIRD-PARTY"));

const { metafile } = await build({
  absWorkingDir: extension,
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  external: ["vscode"],
  platform: "node",
  bundle: true,
  minify: true,
  metafile: true,
});
writeFileSync(path.join(extension, "dist/LICENSE-THIRD-PARTY"), licencesOf(Object.keys(metafile.inputs)).join("\n\n"));
const { version } = JSON.parse(readFileSync(path.join(extension, "package.json"), "utf8"));
await createVSIX({
  cwd: extension,
  packagePath: values.out ?? path.join(extension, `iac-ls-${values.target}.vsix`),
  target: values.target,
  preRelease: version.includes("-"),
  dependencies: false,
  allowMissingRepository: true,
});
