// Runs once before all tests: bundles the command, gives it a cache of its own, and has it verify after every pass.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

export default function setup() {
  const root = join(import.meta.dirname, "../..");
  execFileSync(process.execPath, [join(root, "scripts/build.js")], { stdio: "inherit" });
  process.env.ACCLOWER_CACHE = join(root, "build/test-cache");
  process.env.ACCLOWER_VERIFY_EACH = "true";
}
