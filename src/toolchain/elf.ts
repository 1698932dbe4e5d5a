/** Reads our notes from an executable or a shared library, by its program headers, which stripping leaves alone. */
import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { alignUp } from "../ir/alignment.ts";
import { NOTE_OWNER } from "../source/notes.ts";

export interface Note {
  readonly type: number;
  readonly bytes: string;
}

const MAGIC_64 = "\x7fELF\x02";
const FILE_HEADER = { size: 64, type: 16, segments: 32, segmentCount: 56 };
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

/** Undefined if it is another kind of file, such as an object, an archive or a linker script. */
export function readNotes(path: string): Note[] | undefined {
  const descriptor = openSync(path, "r");
  const read = (offset: number | bigint, size: number | bigint): Buffer => {
    const bytes = Buffer.alloc(Number(size));
    readSync(descriptor, bytes, 0, bytes.length, offset);
    return bytes;
  };
  try {
    const header = read(0, FILE_HEADER.size);
    const isLinked = [ET_EXEC, ET_DYN].includes(header.readUInt16LE(FILE_HEADER.type));
    if (!header.toString("latin1").startsWith(MAGIC_64) || !isLinked) return undefined;
    const count = header.readUInt16LE(FILE_HEADER.segmentCount);
    const table = read(header.readBigUInt64LE(FILE_HEADER.segments), count * SEGMENT_HEADER.size);
    return Array.from({ length: count }, (_, index) => table.subarray(index * SEGMENT_HEADER.size))
      .filter((segment) => segment.readUInt32LE() === PT_NOTE)
      .flatMap((segment) => {
        const bytes = read(
          segment.readBigUInt64LE(SEGMENT_HEADER.offset),
          segment.readBigUInt64LE(SEGMENT_HEADER.length),
        );
        return notesIn(bytes, segment.readBigUInt64LE(SEGMENT_HEADER.alignment) === 8n ? 8 : 4);
      });
  } finally {
    closeSync(descriptor);
  }
}

export function notesOfType(notes: readonly Note[], type: number): string[] {
  return notes.filter((note) => note.type === type).map(({ bytes }) => bytes);
}
