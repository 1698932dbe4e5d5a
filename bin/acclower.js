#!/usr/bin/env node
// CommonJS, because Node's loader of ES modules takes longer to start than a small file takes to compile.
const { Launcher } = require("../dist/cli/launch.cjs");

// Under another name, such as acclower-cc, that is the first argument.
const name = require("node:path").basename(__filename, ".js");
const args = [...(name === "acclower" ? [] : [name]), ...process.argv.slice(2)];
const launcher = new Launcher(args, (module) => import(module));
launcher.main.main(args).then(() => {
  launcher.saveCache();
  // Exiting outright saves collecting garbage, and waiting for optimizations that nothing will use.
  if (args[0] !== "lsp") process.exit();
});
