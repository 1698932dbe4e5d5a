/** A module's metadata: the tags of type-based alias analysis, and what a debugger reads. */
import { posix } from "node:path";
import * as llvm from "../dialects/llvm/index.ts";
import { ArrayAttr } from "../ir/attributes.ts";
import type { Attribute } from "../ir/entity.ts";
import { quote } from "../ir/literals.ts";
import { placeOf, placeOfSpan, type Place } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import { known } from "../source/invariant.ts";
import { DEVICE_SUFFIX } from "../source/source-names.ts";
import { DESCRIBED, OUTLINED_FROM, type DebugNodes, type DescribedEntity, type Description } from "../source/debug.ts";
import { Interned } from "../source/maps.ts";
import { positionIn, Subprogram } from "./variables.ts";

export class Metadata implements DebugNodes {
  private readonly contents: string[] = [];
  private readonly shared = new Interned((content: string) => this.add(content));
  private readonly aliasNodes = new Interned((attribute: Attribute) => this.of(this.aliasNode(attribute)));
  private readonly reserved = new Map<object, string>();
  /**
   * These functions fill in nodes that already have names. Types may refer to each other to any depth, so their nodes
   * are written later rather than by recursion.
   */
  private readonly pending: (() => void)[] = [];
  private readonly subprograms = new Map<number | undefined, string>();
  private readonly globals: string[] = [];
  private readonly unit: string | undefined;

  /** If there is no description, no debug information is written. */
  constructor(
    private readonly path: string,
    private readonly description: Description | undefined,
  ) {
    if (!description) return;
    this.unit = this.lazily(description, () => {
      const kind = 'producer: "acclower", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug';
      const source = `language: DW_LANG_${description.language}, file: ${this.file(path)}`;
      return `distinct !DICompileUnit(${source}, ${kind}, globals: !{${this.globals.join(", ")}})`;
    });
  }

  readonly of = (content: string): string => this.shared.of(content);

  readonly lazily = (key: object, content: (name: string) => string): string => {
    const reserved = this.reserved.get(key);
    if (reserved) return reserved;
    const at = this.contents.length;
    const name = this.add("");
    this.reserved.set(key, name);
    this.pending.push(() => {
      this.contents[at] = content(name);
    });
    return name;
  };

  add(content: string): string {
    return `!${this.contents.push(content) - 1}`;
  }

  lines(): string[] {
    for (const fill of this.pending) fill();
    const version = (): string => this.add('!{i32 2, !"Debug Info Version", i32 3}');
    const named = this.unit ? [`!llvm.dbg.cu = !{${this.unit}}`, `!llvm.module.flags = !{${version()}}`] : [];
    return [...named, ...this.contents.map((content, at) => `!${at} = ${content}`)];
  }

  /** Returns the `!tbaa` suffix of an access that has these tags. LLVM accepts only one tag. */
  aliasTag(tags: Attribute | undefined): string {
    const list = tags?.as(ArrayAttr);
    return list?.length === 1 ? `, !tbaa ${this.aliasNodes.of(list[0])}` : "";
  }

  entity(position: number): DescribedEntity {
    return known(this.description, "the module's debug description").entities[position];
  }

  subprogram(definition: Operation, linkName: string): Subprogram | undefined {
    if (!this.unit) return undefined;
    const place = placeOf(definition.location) ?? { path: this.path, line: 0, column: 0 };
    const parent = definition.attributes?.get(OUTLINED_FROM);
    const position = positionIn(parent ?? definition.attributes?.get(DESCRIBED));
    const described = position === undefined ? undefined : this.entity(position);
    const isKernel = parent !== undefined;
    const own = isKernel ? undefined : described;
    const fields = [
      `name: ${quote(own?.name ?? linkName)}`,
      // A debugger takes a C++ function's name from its link name, and has no use for one in C.
      linkName.startsWith("_Z") && !isKernel ? `linkageName: ${quote(linkName.replace(DEVICE_SUFFIX, ""))}` : [],
      `scope: ${this.file(place.path)}, ${this.source(place)}, scopeLine: ${place.line}`,
      `type: ${own?.type(this) ?? this.of("!DISubroutineType(types: !{})")}, flags: DIFlagPrototyped`,
      `spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: ${this.unit}`,
    ];
    const node = this.add(`distinct !DISubprogram(${fields.flat().join(", ")})`);
    if (own && !linkName.endsWith(DEVICE_SUFFIX)) this.subprograms.set(position, node);
    return new Subprogram(this, node, place.path, definition, described, isKernel);
  }

  /** Returns the `!dbg` suffix of a global's definition. The device's copy of `x` is called `x.acc`. */
  global(definition: Operation, linkName: string): string[] {
    const position = this.unit ? positionIn(definition.attributes?.get(DESCRIBED)) : undefined;
    if (position === undefined) return [];
    const { name, span, owner, type } = this.entity(position);
    const variable = this.lazily(definition, () => {
      const fields = [
        `name: ${quote(name + (linkName.endsWith(DEVICE_SUFFIX) ? DEVICE_SUFFIX : ""))}`,
        linkName.startsWith("_ZN") ? `linkageName: ${quote(linkName)}` : [],
        `scope: ${this.subprograms.get(owner) ?? this.unit}, ${this.source(placeOfSpan(span))}`,
        `type: ${type(this)}, isLocal: ${definition.fields.linkage === "internal"}, isDefinition: true`,
      ];
      return `distinct !DIGlobalVariable(${fields.flat().join(", ")})`;
    });
    const node = this.add(`!DIGlobalVariableExpression(var: ${variable}, expr: !DIExpression())`);
    this.globals.push(node);
    return [`!dbg ${node}`];
  }

  file(path: string): string {
    const { dir, base } = posix.parse(path);
    return this.of(`!DIFile(filename: ${quote(base)}, directory: ${quote(dir)})`);
  }

  source({ path, line }: Place): string {
    return `file: ${this.file(path)}, line: ${line}`;
  }

  private aliasNode(attribute: Attribute): string {
    const nodeOf = (part: Attribute): string => this.aliasNodes.of(part);
    if (attribute.is(llvm.TbaaRootAttr)) return `!{!${quote(attribute.params)}}`;
    const tag = attribute.as(llvm.TbaaTagAttr);
    if (tag) return `!{${nodeOf(tag.base)}, ${nodeOf(tag.access)}, i64 ${tag.offset}}`;
    const { id, members } = attribute.cast(llvm.TbaaTypeAttr);
    return `!{${[`!${quote(id)}`, ...members.map(([type, offset]) => `${nodeOf(type)}, i64 ${offset}`)].join(", ")}}`;
  }
}
