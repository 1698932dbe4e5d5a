// Rebuilds the prebuilt client. Needs Debian's musl-tools: a static program starts fastest, and runs on any Linux.
import { execFileSync } from "node:child_process";
import { clientHash, clientSource, prebuiltClient } from "./client.js";

const flags = ["-Os", "-static", "-s", "-Wall", "-Werror", "-Wl,--gc-sections", `-DSOURCE_HASH="${clientHash()}"`];
execFileSync("musl-gcc", [...flags, clientSource, "-o", prebuiltClient], { stdio: "inherit" });
