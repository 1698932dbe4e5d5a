#!/usr/bin/env node
// CommonJS, because Node's loader of ES modules takes longer to start than a small file takes to compile.
const args = process.argv.slice(2);
const { main, saveCache } = require("../dist/cli/launch.cjs").load(args, (name) => import(name));
main(args).then(saveCache);
