/** A file system in which some files have other content: an editor's buffers, or fixes that are not yet written. */
import { resolve } from "node:path";
import { realPathOf, type FileSystem } from "../source/environment.ts";
import { hashOf } from "../source/hash.ts";
import type { Workspace } from "./workspace.ts";

export class Overlay implements FileSystem {
  /** The replaced files, keyed by absolute path. */
  private readonly files = new Map<string, { readonly bytes: string; readonly stamp: string }>();

  /** If it `followsLinks`, new content shows under every name of its file. */
  constructor(
    private readonly base: FileSystem,
    private readonly followsLinks = false,
  ) {}

  realPath(path: string): string {
    return this.followsLinks ? realPathOf(this.base, path) : resolve(path);
  }

  set(path: string, bytes: string): void {
    this.files.set(this.realPath(path), { bytes, stamp: hashOf(bytes) });
  }

  delete(path: string): void {
    this.files.delete(this.realPath(path));
  }

  read(path: string): string | undefined {
    return this.files.get(this.realPath(path))?.bytes ?? this.base.read(path);
  }

  stamp(path: string): string | undefined {
    return this.files.get(this.realPath(path))?.stamp ?? this.base.stamp(path);
  }

  /** Returns a copy of a workspace that reads through this overlay. */
  over(workspace: Workspace): Workspace {
    return { ...workspace, environment: { ...workspace.environment, files: this } };
  }
}
