#!/usr/bin/env node
// What pre-commit runs, from its clone. The clone installs itself, since npm 12 refuses the flags that pre-commit 3 gives it.
import "./prepare.js";

await import("../bin/acclower.js");
