/** Sends a program's diagnostics to the editor, file by file, and offers their fixes. */
import { resolve } from "node:path";
import {
  CodeActionKind,
  DiagnosticSeverity,
  type CodeAction,
  type Connection,
  type Diagnostic,
  type Range,
  type TextEdit,
} from "vscode-languageserver";
import type { Severity } from "../source/diagnostic.ts";
import { append } from "../source/maps.ts";
import type { ResolvedDiagnostic, Site } from "../source/resolved.ts";
import { decode } from "../source/text.ts";
import type { Documents } from "./documents.ts";
import { overlaps } from "./positions.ts";

type Placed = ResolvedDiagnostic & { readonly site: Site };

const severities: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  remark: DiagnosticSeverity.Information,
};

export class Publisher {
  /** The current diagnostics, by absolute path. */
  private current = new Map<string, Placed[]>();
  /** For each path, the version and the diagnostics that the editor has. */
  private readonly sent = new Map<string, string>();
  private readonly logged = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly documents: Documents,
  ) {}

  publish(all: readonly ResolvedDiagnostic[]): void {
    const { connection, documents, sent } = this;
    this.current = new Map();
    for (const diagnostic of all) {
      const { site, message } = diagnostic;
      if (site) append(this.current, resolve(site.path), { ...diagnostic, site });
      else if (!this.logged.has(message)) connection.console.error(message);
      if (!site) this.logged.add(message);
    }
    for (const path of new Set([...documents.paths, ...this.current.keys(), ...sent.keys()])) {
      const diagnostics = (this.current.get(path) ?? []).map((each) => this.convert(each));
      const params = { uri: documents.uriOf(path), version: documents.at(path)?.version, diagnostics };
      const text = JSON.stringify(params);
      if (sent.get(path) !== text) void connection.sendDiagnostics(params);
      sent.set(path, text);
    }
  }

  private convert({ rule, severity, message, site, trail, notes }: Placed): Diagnostic {
    const { documents } = this;
    const relatedInformation = [...trail, ...notes].map((note) => ({
      location: documents.locationOf(note.site),
      message: note.message,
    }));
    const { range } = documents.locationOf(site);
    return { range, severity: severities[severity], code: rule, source: "acclower", message, relatedInformation };
  }

  fixesAt(path: string, range: Range): CodeAction[] {
    return (this.current.get(path) ?? []).flatMap((diagnostic) => {
      const { fix } = diagnostic;
      const converted = this.convert(diagnostic);
      if (!fix || !overlaps(converted.range, range)) return [];
      const changes = new Map<string, TextEdit[]>();
      for (const { site, replacement } of fix.edits) {
        const location = this.documents.locationOf(site);
        append(changes, location.uri, { range: location.range, newText: decode(replacement) });
      }
      const edit = { changes: Object.fromEntries(changes) };
      return { title: fix.title, kind: CodeActionKind.QuickFix, isPreferred: fix.safe, diagnostics: [converted], edit };
    });
  }
}
