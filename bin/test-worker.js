// What a process of `acclower test` runs.
module.exports = require("../dist/cli/launch.cjs").load(["test"], (name) => import(name)).capture;
