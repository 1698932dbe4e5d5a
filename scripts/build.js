// Bundles the command into dist.
import { build } from "esbuild";

await build({ entryPoints: ["src/cli/main.ts"], bundle: true, platform: "node", outfile: "dist/cli.cjs" });
