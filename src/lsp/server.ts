/** The language server, which connects the protocol's messages to a project. */
import { resolve } from "node:path";
import {
  CodeActionKind,
  createConnection,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  StreamMessageReader,
  StreamMessageWriter,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type CodeAction,
  type Command,
  type Connection,
  type InitializeParams,
  type InitializeResult,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import manifest from "../../package.json" with { type: "json" };
import { directiveSyntax as cSyntax } from "../c/semantics/acc/directives.ts";
import type { CheckOptions } from "../driver/check.ts";
import { isHeaderPath, isSourcePath, type Input } from "../driver/inputs.ts";
import type { Workspace } from "../driver/workspace.ts";
import { directiveSyntax as fortranSyntax } from "../fortran/syntax/directives.ts";
import { isFolder } from "../node/files.ts";
import { defaultDeviceType } from "../openacc/devices.ts";
import type { DirectiveSyntax } from "../openacc/scanner.ts";
import { Failure, UsageError } from "../source/failure.ts";
import { complete } from "./completion.ts";
import { definitionAt } from "./definition.ts";
import { Publisher } from "./diagnostics.ts";
import { directiveAt } from "./directive-text.ts";
import { Documents, pathOf } from "./documents.ts";
import { hoverAt } from "./hover.ts";
import { lifecycle } from "./lifecycle.ts";
import { markupFor } from "./markup.ts";
import { Project } from "./project.ts";

/** Finds the inputs with the flags of the command line. Each method may throw a `Failure`. */
export interface Sources {
  /** Returns the program's files, given the workspace's folders. */
  below(folders: readonly string[]): Promise<Input[]>;
  inputs(paths: readonly string[]): Input[];
}

/** An editor that accepts no edits in a code action is given this command, whose argument is the edit. */
const APPLY_FIX = "acclower.applyFix";

const capabilities: InitializeResult["capabilities"] = {
  positionEncoding: "utf-16",
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  completionProvider: { triggerCharacters: [" ", "(", ","] },
  hoverProvider: true,
  definitionProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  executeCommandProvider: { commands: [APPLY_FIX] },
};

const syntaxOf = ({ options }: Input): DirectiveSyntax => (options.language === "fortran" ? fortranSyntax : cSyntax);

/** Serves on standard input and output until the editor sends `exit`. */
export function serve(workspace: Workspace, sources: Sources, options: CheckOptions): void {
  const writer = new StreamMessageWriter(process.stdout);
  const connection = createConnection(new StreamMessageReader(process.stdin), writer, {
    messageStrategy: lifecycle(writer),
  });
  new Server(connection, workspace, sources, options);
  connection.listen();
}

class Server {
  private readonly project: Project;
  private readonly documents: Documents;
  private readonly publisher: Publisher;
  private client: ClientCapabilities = {};
  private folders: string[] = [];
  /** The files of the database or the folders. Others belong to the program only while they are open. */
  private listed: Input[] = [];
  private loading: Promise<void> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    workspace: Workspace,
    private readonly sources: Sources,
    private readonly options: CheckOptions,
  ) {
    this.project = new Project(workspace, options, (diagnostics) => this.publisher.publish(diagnostics));
    this.documents = new Documents(connection, this.project.files, (path) => this.changed(path));
    this.publisher = new Publisher(connection, this.documents);
    connection.onInitialize((params) => this.initialize(params));
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const { uri, type } of changes) this.changedOnDisk(pathOf(uri), type !== FileChangeType.Changed);
    });
    this.answerRequests();
  }

  private initialize({ workspaceFolders, rootUri, capabilities: client }: InitializeParams): InitializeResult {
    const { connection } = this;
    this.client = client;
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    this.folders = uris.flatMap((uri) => pathOf(uri) ?? []).map((folder) => resolve(folder));
    connection.onInitialized(() => {
      this.load(true);
      if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] })
        .catch(() => connection.console.warn("the editor refuses to watch files, so changes on disk are not seen"));
    });
    return { capabilities, serverInfo: { name: "acclower", version: manifest.version } };
  }

  /** Updates the program's list of files. With `relist`, it lists the disk again. */
  private load(relist: boolean): void {
    this.loading = this.loading.then(async () => {
      try {
        if (relist) this.listed = await this.sources.below(this.folders);
        const listed = new Set(this.listed.map(({ path }) => path));
        const others = this.documents.paths.filter((path) => isSourcePath(path) && !listed.has(path));
        await this.project.setInputs([...this.listed, ...this.sources.inputs(others)]);
      } catch (error) {
        if (!(error instanceof Failure || error instanceof UsageError)) throw error;
        this.connection.window.showErrorMessage(`acclower: ${error.message}`);
      }
    });
  }

  private changed(path: string): void {
    this.project.changed(path);
    if (isSourcePath(path) && (!this.project.has(path) || !this.documents.at(path))) this.load(false);
  }

  private changedOnDisk(path: string | undefined, isCreatedOrDeleted: boolean): void {
    if (path === undefined) return;
    if (!this.documents.at(path) && this.project.inputReading(path)) this.project.changed(path);
    // An editor reports a folder that is created or deleted, but not the files in it.
    const isFolderEvent = isCreatedOrDeleted && (isFolder(path) || this.project.readsBelow(path));
    if (isFolderEvent) this.project.changedBelow(path);
    if (path.endsWith("compile_commands.json") || isFolderEvent || (isCreatedOrDeleted && isSourcePath(path)))
      this.load(true);
  }

  private async settled(): Promise<void> {
    await this.loading;
    await this.project.settled();
  }

  private answerRequests(): void {
    const { connection, documents, project } = this;
    connection.onCompletion(async ({ textDocument, position }) => {
      await this.loading;
      const path = pathOf(textDocument.uri) ?? "";
      const document = documents.at(path);
      const input = project.inputReading(path) ?? (isHeaderPath(path) ? this.sources.inputs([path])[0] : undefined);
      const directive = document && input && directiveAt(document, position, input.options);
      const markup = markupFor(this.client.textDocument?.completion?.completionItem?.documentationFormat);
      return directive ? complete(directive.typed, syntaxOf(input), markup) : [];
    });
    connection.onHover(async ({ textDocument, position }) => {
      await this.settled();
      const path = pathOf(textDocument.uri) ?? "";
      const [document, input] = [documents.at(path), project.inputReading(path)];
      const device = this.options.devices?.[0] ?? defaultDeviceType;
      const markup = markupFor(this.client.textDocument?.hover?.contentFormat);
      return document && input
        ? hoverAt({ path, document, position, input, syntax: syntaxOf(input), device, markup }, project)
        : null;
    });
    connection.onDefinition(async ({ textDocument, position }) => {
      await this.settled();
      return definitionAt(pathOf(textDocument.uri) ?? "", position, project, documents);
    });
    connection.onCodeAction(async ({ textDocument, range, context }) => {
      await this.settled();
      const kinds = context?.only ?? [CodeActionKind.QuickFix];
      if (!kinds.some((kind) => kind === CodeActionKind.QuickFix || kind === CodeActionKind.Empty)) return [];
      return this.offered(this.publisher.fixesAt(pathOf(textDocument.uri) ?? "", range));
    });
    connection.onExecuteCommand(async ({ command, arguments: given = [] }) => {
      const edit: WorkspaceEdit | undefined = given[0];
      if (command === APPLY_FIX && edit) await connection.workspace.applyEdit(edit);
    });
  }

  /** Converts the fixes to the form that the editor can apply, if there is one. */
  private offered(fixes: CodeAction[]): (CodeAction | Command)[] {
    const { textDocument, workspace } = this.client;
    if (textDocument?.codeAction?.codeActionLiteralSupport) return fixes;
    if (!workspace?.applyEdit) return [];
    return fixes.map(({ title, edit }) => ({ title, command: APPLY_FIX, arguments: [edit] }));
  }
}
