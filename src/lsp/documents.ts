/** The documents that the editor has open, by path. A document that is not a file is ignored. */
import { fileURLToPath, pathToFileURL } from "node:url";
import { resolve } from "node:path";
import { TextDocuments, type Connection, type Location } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Overlay } from "../driver/overlay.ts";
import type { Site } from "../source/resolved.ts";
import { encode } from "../source/text.ts";
import { rangeOf } from "./positions.ts";

export function pathOf(uri: string): string | undefined {
  return uri.startsWith("file:") ? fileURLToPath(uri) : undefined;
}

export class Documents {
  private readonly open = new Map<string, TextDocument>();

  /** Keeps `files` the same as the editor's buffers, and calls `changed` after each change. */
  constructor(
    connection: Connection,
    private readonly files: Overlay,
    changed: (path: string) => void,
  ) {
    const documents = new TextDocuments(TextDocument);
    documents.onDidChangeContent(({ document }) => {
      const path = pathOf(document.uri);
      if (path === undefined) return;
      this.open.set(path, document);
      files.set(path, encode(document.getText()));
      changed(path);
    });
    documents.onDidClose(({ document }) => {
      const path = pathOf(document.uri);
      if (path === undefined) return;
      this.open.delete(path);
      files.delete(path);
      changed(path);
    });
    documents.listen(connection);
  }

  get paths(): string[] {
    return [...this.open.keys()];
  }

  at(path: string): TextDocument | undefined {
    return this.open.get(path);
  }

  /** Returns a file's URI, which is spelled as the editor spells it if the file is open. */
  uriOf(path: string): string {
    return this.open.get(resolve(path))?.uri ?? pathToFileURL(path).href;
  }

  locationOf(site: Site): Location {
    return { uri: this.uriOf(site.path), range: rangeOf(site, this.files) };
  }
}
