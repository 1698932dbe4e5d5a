/**
 * Reads our notes, and named sections, from an executable or a shared library. Notes are found through the program
 * headers, which stripping keeps.
 */
import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { alignUp } from "../ir/alignment.ts";
import { NOTE_OWNER } from "../source/notes.ts";

export interface Note {
  readonly type: number;
  readonly bytes: string;
}

const MAGIC_64 = "\x7fELF\x02";
const FILE_HEADER = { size: 64, type: 16, segments: 32, segmentCount: 56, sections: 40, sectionCount: 60, names: 62 };
const SECTION_HEADER = { size: 64, offset: 24, length: 32 };
const SEGMENT_HEADER = { size: 56, offset: 8, length: 32, alignment: 48 };
const NOTE_HEADER_SIZE = 12;
const [ET_EXEC, ET_DYN, PT_NOTE] = [2, 3, 4];

function notesIn(segment: Buffer, alignment: number): Note[] {
  const notes: Note[] = [];
  for (let at = 0; at + NOTE_HEADER_SIZE <= segment.length;) {
    const [nameSize, size, type] = [0, 4, 8].map((field) => segment.readUInt32LE(at + field));
    const name = at + NOTE_HEADER_SIZE;
    const content = alignUp(name + nameSize, alignment);
    if (segment.toString("latin1", name, name + nameSize) === `${NOTE_OWNER}\0`)
      notes.push({ type, bytes: segment.toString("latin1", content, content + size) });
    at = alignUp(content + size, alignment);
  }
  return notes;
}

type Read = (offset: number | bigint, size: number | bigint) => Buffer;

/**
 * Calls `find` on a linked image. Returns undefined for any other file, such as an object, an archive or a linker
 * script.
 */
function inImage<T>(path: string, find: (header: Buffer, read: Read) => T): T | undefined {
  const descriptor = openSync(path, "r");
  const read: Read = (offset, size) => {
    const bytes = Buffer.alloc(Number(size));
    readSync(descriptor, bytes, 0, bytes.length, offset);
    return bytes;
  };
  try {
    const header = read(0, FILE_HEADER.size);
    const isLinked = [ET_EXEC, ET_DYN].includes(header.readUInt16LE(FILE_HEADER.type));
    return header.toString("latin1").startsWith(MAGIC_64) && isLinked ? find(header, read) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

function rowsOf(read: Read, start: bigint, count: number, size: number): Buffer[] {
  const table = read(start, count * size);
  return Array.from({ length: count }, (_, index) => table.subarray(index * size));
}

export function readNotes(path: string): Note[] | undefined {
  return inImage(path, (header, read) =>
    rowsOf(
      read,
      header.readBigUInt64LE(FILE_HEADER.segments),
      header.readUInt16LE(FILE_HEADER.segmentCount),
      SEGMENT_HEADER.size,
    )
      .filter((segment) => segment.readUInt32LE() === PT_NOTE)
      .flatMap((segment) => {
        const bytes = read(
          segment.readBigUInt64LE(SEGMENT_HEADER.offset),
          segment.readBigUInt64LE(SEGMENT_HEADER.length),
        );
        return notesIn(bytes, segment.readBigUInt64LE(SEGMENT_HEADER.alignment) === 8n ? 8 : 4);
      }),
  );
}

/** Returns a section's content as a byte string. */
export function readSection(path: string, name: string): string | undefined {
  return inImage(path, (header, read) => {
    const sections = rowsOf(
      read,
      header.readBigUInt64LE(FILE_HEADER.sections),
      header.readUInt16LE(FILE_HEADER.sectionCount),
      SECTION_HEADER.size,
    );
    const contentOf = (section: Buffer | undefined): string | undefined =>
      section &&
      read(section.readBigUInt64LE(SECTION_HEADER.offset), section.readBigUInt64LE(SECTION_HEADER.length)).toString(
        "latin1",
      );
    const names = contentOf(sections[header.readUInt16LE(FILE_HEADER.names)]) ?? "";
    return contentOf(sections.find((section) => names.startsWith(`${name}\0`, section.readUInt32LE())));
  });
}

export function notesOfType(notes: readonly Note[], type: number): string[] {
  return notes.filter((note) => note.type === type).map(({ bytes }) => bytes);
}
