// `npm start -- ARGS`: runs the command from a clone, in the folder where npm was called.
import "./prepare.js";

process.chdir(process.env.INIT_CWD ?? ".");
await import("../bin/acclower.js");
