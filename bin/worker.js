// What a worker thread of the command runs.
const { Launcher } = require("../dist/cli/launch.cjs");

module.exports = new Launcher(process.argv.slice(2), (name) => import(name), "worker").main.work;
