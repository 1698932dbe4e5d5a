// What the prebuilt client is made from. Its hash is built in, so that a test can tell when the binary is stale.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./parser-sources.js";

export const clientSource = join(root, "client/client.c");
export const prebuiltClient = join(root, "client/prebuilt/acclower.linux-x64");

export const clientHash = () => createHash("sha256").update(readFileSync(clientSource)).digest("hex").slice(0, 16);
