// Reads a SARIF log, after validating it against the standard's schema.
import { createRequire } from "node:module";
import Ajv from "ajv";
import { expect } from "vitest";

const require = createRequire(import.meta.url);

/** The log's one run. */
export function readSarif(text: string) {
  const log = JSON.parse(text);
  const ajv = new Ajv({ schemaId: "auto" }).addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  ajv.validate(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"), log);
  expect([ajv.errors, log.runs.length]).toEqual([null, 1]);
  return log.runs[0];
}
