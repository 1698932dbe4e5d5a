// What the client starts to have a resident compiler.
require("../dist/cli/server.cjs").serve(process.argv[2], (name) => import(name));
