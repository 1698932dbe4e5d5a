// Runs once before all tests: bundles the command, gives it a cache and servers of its own, and has it verify after every pass.
// It also builds the stand-in for a GPU's driver.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findTool } from "../../src/toolchain/find.ts";
import { buildStandIn } from "../gpu/stand-in/toolkit.js";

export default function setup() {
  const root = join(import.meta.dirname, "../..");
  execFileSync(process.execPath, [join(root, "scripts/build.js")], { stdio: "inherit" });
  const clang = findTool("clang");
  if (clang) buildStandIn(join(root, "build/stand-in"), dirname(clang));
  process.env.ACCLOWER_CACHE = join(root, "build/test-cache");
  process.env.ACCLOWER_VERIFY_EACH = "true";
  const servers = (process.env.ACCLOWER_SERVER = mkdtempSync(join(tmpdir(), "acclower-servers-")));
  return () => {
    execFileSync(process.execPath, [join(root, "bin/acclower.js"), "server", "stop"]);
    rmSync(servers, { recursive: true });
  };
}
