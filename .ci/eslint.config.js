// Run from the top of the repository, to which the paths below are relative.
import js from "@eslint/js";
import globals from "globals";

// These predate the linter, and are changed only for function.
const released = [
  "editors/vscode/extension.js",
  "interpreter/server/static/dom.js",
  "interpreter/server/static/host/editor.js",
  "interpreter/server/static/host/lobby.js",
  "interpreter/server/static/host/problems.js",
  "interpreter/server/static/host/rules.js",
  "interpreter/server/static/host/seats.js",
  "interpreter/server/static/host/shell.js",
  "interpreter/server/static/host/tables.js",
  "interpreter/server/static/host/trials.js",
  "interpreter/server/static/host/workshop.js",
  "interpreter/server/static/kept.js",
  "interpreter/server/static/main.js",
  "interpreter/server/static/socket.js",
  "interpreter/server/static/table/cards.js",
  "interpreter/server/static/table/chain.js",
  "interpreter/server/static/table/choosing.js",
  "interpreter/server/static/table/controls.js",
  "interpreter/server/static/table/dock.js",
  "interpreter/server/static/table/felt.js",
  "interpreter/server/static/table/fitting.js",
  "interpreter/server/static/table/legend.js",
  "interpreter/server/static/table/options.js",
  "interpreter/server/static/table/picking.js",
  "interpreter/server/static/table/piles.js",
  "interpreter/server/static/table/prompts.js",
  "interpreter/server/static/table/screen.js",
  "interpreter/server/static/table/story.js",
  "interpreter/server/static/words.js",
];

export default [
  { ignores: [...released, "**/.venv/", "**/build/", "**/dist/"] },
  js.configs.recommended,
  { files: ["interpreter/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: [".ci/*.js", "editors/**/*.js"], languageOptions: { globals: globals.node } },
];
