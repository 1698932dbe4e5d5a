#!/usr/bin/env node
// CommonJS, because Node's loader of ES modules takes longer to start than a small file takes to compile.
const { Launcher } = require("../dist/cli/launch.cjs");

const args = process.argv.slice(2);
const launcher = new Launcher(args, (name) => import(name));
launcher.main.main(args).then(() => {
  launcher.saveCache();
  // Exiting outright saves collecting garbage, and waiting for optimizations that nothing will use.
  if (args[0] !== "lsp") process.exit();
});
