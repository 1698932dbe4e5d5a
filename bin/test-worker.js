// What a process of `acclower test` runs.
const { Launcher } = require("../dist/cli/launch.cjs");

module.exports = new Launcher(["test"], (name) => import(name)).main.capture;
