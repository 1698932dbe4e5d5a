/** Remembers work on a file for as long as it, its options and every file that the work looked for stay the same. */
import type { PreprocessContext } from "../../preprocess/index.ts";
import type { SourceFile } from "../../source/text.ts";

/** How many bytes of files may be remembered. */
const BUDGET = 1 << 25;

type Question = "read" | "stamp";

interface Entry<T> {
  readonly text: string;
  readonly answers: readonly (readonly [question: Question, path: string, answer: string | undefined])[];
  readonly value: T;
}

export class FileMemory<T> {
  private readonly entries = new Map<string, Entry<T>>();
  private size = 0;

  /**
   * Returns the remembered result, if it is still valid. Asking the file system again also tells the driver what the
   * file depends on.
   */
  recall(file: SourceFile, { environment, options }: PreprocessContext, forget = false): T | undefined {
    if (this.entries.size === 0) return undefined;
    const key = file.path + JSON.stringify(options);
    const entry = this.entries.get(key);
    if (entry && forget && this.entries.delete(key)) this.size -= entry.text.length;
    const current =
      entry?.text === file.text &&
      entry.answers.every(([question, path, answer]) => environment.files[question](path) === answer);
    return current ? entry.value : undefined;
  }

  /** Does the work, and remembers its result unless it had something to report. */
  record<C extends PreprocessContext>(file: SourceFile, context: C, work: (context: C) => T): T {
    const { environment, options, diagnostics } = context;
    const answers: Entry<T>["answers"][number][] = [];
    const asking = (question: Question) => (path: string) => {
      const answer = environment.files[question](path);
      answers.push([question, path, answer]);
      return answer;
    };
    const reported = diagnostics.all.length;
    const value = work({
      ...context,
      environment: { ...environment, files: { read: asking("read"), stamp: asking("stamp") } },
    });
    if (diagnostics.all.length > reported) return value;
    this.size += file.text.length;
    if (this.size > BUDGET) {
      this.entries.clear();
      this.size = file.text.length;
    }
    this.entries.set(file.path + JSON.stringify(options), { text: file.text, answers, value });
    return value;
  }
}
