// Shows a Disk to Python as a folder. Emscripten's MEMFS keeps the names, and the Disk the contents.

// Returns the function that commits.
export function mount({ FS, ERRNO_CODES }, disk, root, freeBytes) {
  const { MEMFS } = FS.filesystems;
  function withErrno(act) {
    try {
      return act();
    } catch (error) {
      throw new FS.ErrnoError(error.name === "QuotaExceededError" ? ERRNO_CODES.ENOSPC : ERRNO_CODES.EIO);
    }
  }
  const part = (heap, offset, length) => new Uint8Array(heap.buffer, heap.byteOffset + offset, length);
  const streams = {
    llseek: MEMFS.stream_ops.llseek,
    read: ({ node }, heap, offset, length, at) => withErrno(() => disk.read(node, part(heap, offset, length), at)),
    write({ node }, heap, offset, length, at) {
      node.mtime = Date.now();
      return withErrno(() => disk.write(node, part(heap, offset, length), at));
    },
  };
  const files = {
    getattr: MEMFS.node_ops.getattr,
    setattr(node, { size, ...others }) {
      if (size !== undefined) withErrno(() => disk.resize(node, size));
      MEMFS.node_ops.setattr(node, others);
    },
  };
  const folders = {
    ...MEMFS.node_ops,
    mknod: (...what) => adopt(MEMFS.node_ops.mknod(...what)),
    statfs: () => ({ bavail: Math.min(Math.floor(freeBytes / 4096), 2 ** 31 - 1) }), // in Emscripten's blocks
  };
  function adopt(node) {
    return Object.assign(node, FS.isDir(node.mode) ? { node_ops: folders } : { node_ops: files, stream_ops: streams, blocks: [] });
  }
  function list(folder, prefix) {
    return Object.entries(folder.contents).flatMap(([name, node]) => {
      const { mtime, usedBytes, blocks } = node;
      const path = `${prefix}/${name}`;
      return blocks ? [{ path, mtime, usedBytes, blocks }] : [{ path }, ...list(node, path)];
    });
  }

  const top = adopt(FS.mkdir(root));
  for (const { path, ...file } of disk.entries) {
    if (file.blocks) Object.assign(FS.create(root + path), file);
    else FS.mkdir(root + path);
  }
  return () => disk.commit(list(top, ""));
}
