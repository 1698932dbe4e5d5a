/** Text that grows at its end. Bytes outside V8's heap cost the garbage collector nothing, unlike a string's pieces. */
import { Buffer } from "node:buffer";
import { known } from "../../source/invariant.ts";

/** Strings have many layouts, so V8 would look this up again for each character, and `length` for each string. */
const { charCodeAt } = String.prototype;

const WORD = 4;

const viewOf = ({ buffer, byteOffset, length }: Buffer): DataView => new DataView(buffer, byteOffset, length);

export class AsciiBuffer {
  length = 0;
  private bytes = Buffer.allocUnsafeSlow(1 << 12);
  private words = viewOf(this.bytes);
  /** Text that is added many times. */
  private stock: AsciiBuffer | undefined = undefined;

  add(text: string): void {
    const count = `${text}`.length;
    let { length } = this;
    if (length + count > this.bytes.length) this.grow(length + count);
    const { bytes } = this;
    if (count > 100) length += bytes.write(text, length, "latin1");
    else for (let at = 0; at < count; at++) bytes[length++] = charCodeAt.call(text, at);
    this.length = length;
  }

  addByte(byte: number): void {
    if (this.length === this.bytes.length) this.grow(this.length + 1);
    this.bytes[this.length++] = byte;
  }

  /** Takes the bytes from `start` on out of the text, and gives them with their place in the stock. */
  moveToStock(start: number): { begin: number; bytes: Buffer } {
    this.stock ??= new AsciiBuffer();
    const { stock } = this;
    const begin = stock.length;
    const end = begin + this.length - start;
    if (end + WORD > stock.bytes.length) stock.grow(end + WORD);
    stock.length += this.bytes.copy(stock.bytes, begin, start, this.length);
    this.length = start;
    return { begin, bytes: stock.bytes.subarray(begin, end) };
  }

  /** Adds text from the stock. This copies whole words, and so may write a little past the end. */
  addStock(begin: number, end: number): void {
    const shift = this.length - begin;
    if (end + shift + WORD > this.bytes.length) this.grow(end + shift + WORD);
    const { words } = this;
    const source = known(this.stock, "the stock of a buffer").words;
    for (let at = begin; at < end; at += WORD) words.setInt32(at + shift, source.getInt32(at, true), true);
    this.length = end + shift;
  }

  /** All the bytes, with a head put before them. Nothing more may be added. */
  after(head: string): Buffer {
    const total = head.length + this.length;
    if (total > this.bytes.length) this.grow(total);
    this.bytes.copyWithin(head.length, 0, this.length).write(head, "latin1");
    return this.bytes.subarray(0, total);
  }

  private grow(needed: number): void {
    const larger = Buffer.allocUnsafeSlow(4 * needed);
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.words = viewOf(larger);
  }
}
