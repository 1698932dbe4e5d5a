// What a worker thread of the command runs.
module.exports = require("../dist/cli/launch.cjs").load(process.argv.slice(2), (name) => import(name)).work;
