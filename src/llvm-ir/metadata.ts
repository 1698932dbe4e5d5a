/** A module's metadata: the tags of type-based alias analysis, and line tables. */
import { posix } from "node:path";
import * as llvm from "../dialects/llvm/index.ts";
import { ArrayAttr } from "../ir/attributes.ts";
import type { Attribute } from "../ir/entity.ts";
import { quote } from "../ir/literals.ts";
import { placeOf, type Place } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import { Interned } from "../source/maps.ts";

/** A function's entry in the line table. */
export interface Subprogram {
  readonly node: string;
  readonly path: string;
}

export class Metadata {
  private readonly nodes: string[] = [];
  private readonly shared = new Interned((content: string) => this.add(content));
  private readonly aliasNodes = new Interned((attribute: Attribute) => this.shared.of(this.aliasNode(attribute)));
  private readonly unit: string | undefined;

  /** With `hasLines`, each instruction says where it came from. */
  constructor(
    private readonly path: string,
    hasLines: boolean,
  ) {
    const kind = 'producer: "acclower", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly';
    if (hasLines)
      this.unit = this.add(`distinct !DICompileUnit(language: DW_LANG_C, file: ${this.file(path)}, ${kind})`);
  }

  lines(): string[] {
    const version = (): string => this.add('!{i32 2, !"Debug Info Version", i32 3}');
    const named = this.unit ? [`!llvm.dbg.cu = !{${this.unit}}`, `!llvm.module.flags = !{${version()}}`] : [];
    return [...named, ...this.nodes];
  }

  /** What follows an access that has these tags. LLVM takes only one. */
  aliasTag(tags: Attribute | undefined): string {
    const list = tags?.as(ArrayAttr);
    return list?.length === 1 ? `, !tbaa ${this.aliasNodes.of(list[0])}` : "";
  }

  subprogram(definition: Operation, name: string): Subprogram | undefined {
    if (!this.unit) return undefined;
    const { path, line } = placeOf(definition.location) ?? { path: this.path, line: 0 };
    const type = this.shared.of(`!DISubroutineType(types: ${this.shared.of("!{}")})`);
    const fields = [
      `name: ${quote(name)}, linkageName: ${quote(name)}, scope: ${this.file(path)}, file: ${this.file(path)}`,
      `line: ${line}, type: ${type}, scopeLine: ${line}, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: ${this.unit}`,
    ];
    return { node: this.add(`distinct !DISubprogram(${fields.join(", ")})`), path };
  }

  /** What follows an instruction. */
  location(place: Place | undefined, { node, path: own }: Subprogram): string {
    const { path, line, column } = place ?? { path: own, line: 0, column: 0 };
    const inFile = (): string =>
      this.shared.of(`!DILexicalBlockFile(scope: ${node}, file: ${this.file(path)}, discriminator: 0)`);
    // LLVM keeps a column in 16 bits.
    const at = `line: ${line}, column: ${column < 2 ** 16 ? column : 0}`;
    return `, !dbg ${this.shared.of(`!DILocation(${at}, scope: ${path === own ? node : inFile()})`)}`;
  }

  private add(content: string): string {
    const name = `!${this.nodes.length}`;
    this.nodes.push(`${name} = ${content}`);
    return name;
  }

  private file(path: string): string {
    const { dir, base } = posix.parse(path);
    return this.shared.of(`!DIFile(filename: ${quote(base)}, directory: ${quote(dir)})`);
  }

  private aliasNode(attribute: Attribute): string {
    const nodeOf = (part: Attribute): string => this.aliasNodes.of(part);
    if (attribute.is(llvm.TbaaRootAttr)) return `!{!${quote(attribute.params)}}`;
    const tag = attribute.as(llvm.TbaaTagAttr);
    if (tag) return `!{${nodeOf(tag.base)}, ${nodeOf(tag.access)}, i64 ${tag.offset}}`;
    const { id, members } = attribute.as(llvm.TbaaTypeAttr)!;
    return `!{${[`!${quote(id)}`, ...members.map(([type, offset]) => `${nodeOf(type)}, i64 ${offset}`)].join(", ")}}`;
  }
}
