// An editor's side of the protocol, talking to a real server over its standard streams.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ClientCapabilities,
  type Diagnostic,
  type Location,
  type Position,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { executable } from "../support/cli.ts";

const modernEditor: ClientCapabilities = {
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    completion: { completionItem: { documentationFormat: ["markdown"] } },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
  },
};

export class Client {
  private readonly server;
  readonly connection;
  private readonly documents = new Map<string, TextDocument>();
  /** The latest for each file. */
  readonly diagnostics = new Map<string, Diagnostic[]>();
  readonly messages: string[] = [];

  constructor(
    readonly root: string,
    args: string[] = [],
  ) {
    this.server = spawn(process.execPath, [executable, "lsp", ...args], { stdio: ["pipe", "pipe", "inherit"] });
    this.connection = createMessageConnection(
      new StreamMessageReader(this.server.stdout),
      new StreamMessageWriter(this.server.stdin),
    );
    this.connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
      this.diagnostics.set(this.nameOf(uri), diagnostics);
    });
    this.connection.onNotification("window/logMessage", ({ message }) => void this.messages.push(message));
    this.connection.onRequest("window/showMessageRequest", ({ message }) => (this.messages.push(message), null));
    this.connection.listen();
  }

  async start(capabilities = modernEditor) {
    const workspaceFolders = [{ uri: this.uriOf("."), name: "project" }];
    await this.connection.sendRequest("initialize", { processId: null, capabilities, workspaceFolders });
    await this.connection.sendNotification("initialized", {});
    return this;
  }

  /** Gives the server's exit status. */
  async stop() {
    await this.connection.sendRequest("shutdown");
    return this.exit();
  }

  async exit() {
    await this.connection.sendNotification("exit");
    const [status] = await once(this.server, "exit");
    this.connection.dispose();
    return status;
  }

  uriOf = (name: string) => pathToFileURL(join(this.root, name)).href;
  nameOf = (uri: string) => relative(this.root, fileURLToPath(uri));

  async open(name: string, text = readFileSync(join(this.root, name), "utf8")) {
    const uri = this.uriOf(name);
    this.documents.set(name, TextDocument.create(uri, "", 1, text));
    await this.connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "", version: 1, text },
    });
  }

  async close(name: string) {
    await this.connection.sendNotification("textDocument/didClose", { textDocument: { uri: this.uriOf(name) } });
  }

  /** The position of the `|` in a piece of an open document. */
  find(name: string, piece: string): Position {
    const document = this.documents.get(name)!;
    const start = document.getText().indexOf(piece.replace("|", ""));
    if (start < 0) throw new Error(`'${piece}' is not in ${name}`);
    return document.positionAt(start + piece.indexOf("|"));
  }

  async edit(name: string, range: { start: Position; end: Position }, text: string) {
    const document = this.documents.get(name)!;
    const contentChanges = [{ range, text }];
    TextDocument.update(document, contentChanges, document.version + 1);
    await this.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri: document.uri, version: document.version },
      contentChanges,
    });
  }

  replace(name: string, old: string, text: string) {
    return this.edit(name, { start: this.find(name, `|${old}`), end: this.find(name, `${old}|`) }, text);
  }

  ask<Result>(method: string, name: string, piece: string) {
    const position = this.find(name, piece);
    const params = {
      textDocument: { uri: this.uriOf(name) },
      position,
      range: { start: position, end: position },
      context: { diagnostics: [] },
    };
    return this.connection.sendRequest<Result>(`textDocument/${method}`, params);
  }

  /** `name:line rule` for every diagnostic, once the server has caught up. */
  async findings() {
    const start = { line: 0, character: 0 };
    await this.connection.sendRequest("textDocument/codeAction", {
      textDocument: { uri: this.uriOf("none") },
      range: { start, end: start },
    });
    return [...this.diagnostics]
      .flatMap(([name, all]) => all.map(({ range, code }) => `${name}:${range.start.line + 1} ${code}`))
      .sort();
  }

  async definitions(name: string, piece: string) {
    const locations = await this.ask<Location[]>("definition", name, piece);
    return locations.map(({ uri, range: { start } }) => `${this.nameOf(uri)}:${start.line + 1}:${start.character + 1}`);
  }
}
