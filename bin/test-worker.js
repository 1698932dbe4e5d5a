// What a process of `acclower test` runs.
const { Launcher } = require("../dist/cli/launch.cjs");

// The folder tells the launcher to expect much work.
const launcher = new Launcher(["test", "."], (name) => import(name));
let runs = 0;

module.exports = async (request) => {
  const capture = await launcher.main.capture(request);
  if (++runs === 20) launcher.saveCache();
  return capture;
};
