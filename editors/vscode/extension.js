// Starts `rulelang lsp`, which does all the work but the colouring.
"use strict";

const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_ENVIRONMENT = process.platform === "win32" ? ".venv/Scripts/rulelang.exe" : ".venv/bin/rulelang";
let client;

function command() {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const near = folders.map((folder) => path.join(folder.uri.fsPath, IN_ENVIRONMENT)).find(fs.existsSync);
  return vscode.workspace.getConfiguration("rulelang").get("path") || near || "rulelang";
}

async function start() {
  // The client would start the command in the open folder, where Windows looks for programs first.
  const server = { command: command(), args: ["lsp"], options: { cwd: __dirname } };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rulelang" }));
  client = new LanguageClient("rulelang", "rulelang", server, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `"${server.command}" could not be started. Install rulelang, or say where it is.`;
    vscode.window.showErrorMessage(message, "Say where").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "rulelang.path");
    });
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}

async function restart() {
  await deactivate();
  await start();
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("rulelang.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulelang") && restart()),
  );
  return start();
}

module.exports = { activate, deactivate };
