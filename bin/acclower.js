#!/usr/bin/env node
// CommonJS, because Node's loader of ES modules takes longer to start than a small file takes to compile.
const { Launcher } = require("../dist/cli/launch.cjs");

const args = process.argv.slice(2);
const launcher = new Launcher(args, (name) => import(name));
// Exiting outright saves taking the heap apart, and waiting for optimizations that nothing will use.
process.once("beforeExit", () => process.exit());
launcher.main.main(args).then(() => launcher.saveCache());
