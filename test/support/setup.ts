// Runs once before all tests: bundles the command, gives it a cache and servers of its own, and has it verify after every pass.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setup() {
  const root = join(import.meta.dirname, "../..");
  execFileSync(process.execPath, [join(root, "scripts/build.js")], { stdio: "inherit" });
  process.env.ACCLOWER_CACHE = join(root, "build/test-cache");
  process.env.ACCLOWER_VERIFY_EACH = "true";
  const servers = (process.env.ACCLOWER_SERVER = mkdtempSync(join(tmpdir(), "acclower-servers-")));
  return () => {
    execFileSync(process.execPath, [join(root, "bin/acclower.js"), "server", "stop"]);
    rmSync(servers, { recursive: true });
  };
}
