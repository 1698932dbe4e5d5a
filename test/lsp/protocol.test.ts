// What LSP 3.17 asks of a server, whatever the editor declares or sends.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ErrorCodes, FileChangeType, ResponseError } from "vscode-languageserver";
import type { ClientCapabilities, Command, CompletionItem, Hover, WorkspaceEdit } from "vscode-languageserver";
import { folderWith } from "../support/cli.ts";
import { Client } from "./client.ts";

const misspelt =
  "void f(float *a) {\n#pragma acc parallel loop copyinn(a[0:4])\nfor (int i = 0; i < 4; i++) a[i] = 0;\n}\n";

async function started(client: Client, capabilities?: ClientCapabilities) {
  await client.start(capabilities);
  onTestFinished(async () => expect(await client.stop()).toBe(0));
  return client;
}

test("a request is an error before 'initialize' and after 'shutdown', and a notification is dropped", async () => {
  const client = new Client(folderWith());
  await client.open("early.c", misspelt);
  const hover = () => client.ask("hover", "early.c", "par|allel");
  await expect(hover()).rejects.toMatchObject({ code: ErrorCodes.ServerNotInitialized });
  await client.start();
  expect(await client.findings()).toEqual([]);
  await expect(client.start()).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
  await client.connection.sendRequest("shutdown");
  await expect(hover()).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
  expect(await client.exit()).toBe(0);
});

test("a folder that is renamed or deleted takes its sources and headers with it", async () => {
  const files = { "old/a.c": misspelt, "old/h.h": "", "main.c": '#include "new/h.h"\n' };
  const client = await started(new Client(folderWith(files)));
  const tell = (...changes: [string, FileChangeType][]) =>
    client.connection.sendNotification("workspace/didChangeWatchedFiles", {
      changes: changes.map(([name, type]) => ({ uri: client.uriOf(name), type })),
    });
  expect(await client.findings()).toEqual(["main.c:1 missing-include", "old/a.c:2 unknown-clause"]);
  renameSync(join(client.root, "old"), join(client.root, "new"));
  await tell(["old", FileChangeType.Deleted], ["new", FileChangeType.Created]);
  expect(await client.findings()).toEqual(["new/a.c:2 unknown-clause"]);
  rmSync(join(client.root, "new"), { recursive: true });
  await tell(["new", FileChangeType.Deleted]);
  expect(await client.findings()).toEqual(["main.c:1 missing-include"]);
  expect(client.messages).toEqual([]);
});

test("the server goes on when the editor refuses to watch files", async () => {
  const client = new Client(folderWith({ "a.c": misspelt }));
  client.connection.onRequest("client/registerCapability", () => new ResponseError(ErrorCodes.MethodNotFound, "no"));
  await started(client, { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } });
  await expect.poll(() => client.messages.join()).toContain("refuses to watch files");
  expect(await client.findings()).toEqual(["a.c:2 unknown-clause"]);
});

test("an editor that declares neither Markdown nor edits in code actions gets plain text and commands", async () => {
  const client = await started(new Client(folderWith({ "a.c": misspelt })), { workspace: { applyEdit: true } });
  await client.open("a.c");
  expect((await client.ask<Hover>("hover", "a.c", "par|allel")).contents).toEqual({
    kind: "plaintext",
    value: expect.stringMatching(/^'parallel loop' \(OpenACC [^`]*$/),
  });
  const [item] = await client.ask<CompletionItem[]>("completion", "a.c", "loop |");
  expect(item.documentation).toMatchObject({ kind: "plaintext" });

  const edits: WorkspaceEdit[] = [];
  client.connection.onRequest("workspace/applyEdit", ({ edit }) => ({ applied: edits.push(edit) > 0 }));
  const [command] = await client.ask<Command[]>("codeAction", "a.c", "copy|inn");
  await client.connection.sendRequest("workspace/executeCommand", command);
  expect(edits).toMatchObject([{ changes: { [client.uriOf("a.c")]: [{ newText: "copyin" }] } }]);
});

test("fixes are offered only where their kind is asked for", async () => {
  const client = await started(new Client(folderWith({ "a.c": misspelt })));
  await client.open("a.c");
  const start = client.find("a.c", "copy|inn");
  const request = { textDocument: { uri: client.uriOf("a.c") }, range: { start, end: start } };
  const ask = (kind: string) =>
    client.connection.sendRequest("textDocument/codeAction", {
      ...request,
      context: { diagnostics: [], only: [kind] },
    });
  expect(await ask("source.organizeImports")).toEqual([]);
  expect(await ask("quickfix")).toHaveLength(1);
});
