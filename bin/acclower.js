#!/usr/bin/env node
// CommonJS, because Node's loader of ES modules takes longer to start than a small file takes to compile.
const { Launcher } = require("../dist/cli/launch.cjs");

const args = process.argv.slice(2);
const launcher = new Launcher(args, (name) => import(name));
launcher.main.main(args).then(() => launcher.saveCache());
