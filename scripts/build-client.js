// Rebuilds the prebuilt client. Needs Debian's musl-tools: a static program starts fastest, and runs on any Linux.
import { execFileSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { clientHash, clientSource, prebuiltClient } from "./client.js";

const { values } = parseArgs({ options: { output: { type: "string", default: dirname(prebuiltClient) } } });
const output = join(values.output, basename(prebuiltClient));
const flags = ["-Os", "-static", "-s", "-Wall", "-Werror", "-Wl,--gc-sections", `-DSOURCE_HASH="${clientHash()}"`];
execFileSync("musl-gcc", [...flags, clientSource, "-o", output], { stdio: "inherit" });
