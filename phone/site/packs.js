// Shows a pack to Python as read-only files, which stay in the browser's cache, outside this worker's memory.
// A pack is the length of a list of [path, size], that list, and the files.

const READ_AHEAD = 1 << 18; // bytes; a package's modules lie together, and each read is a message to the browser

const bytesOf = (blob, start, end) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, end)));

export function mountPack(FS, pack, root) {
  let [held, heldFrom] = [new Uint8Array(), 0];
  function read({ node }, heap, offset, length, position) {
    const [start, size] = [node.start + position, Math.max(Math.min(length, node.usedBytes - position), 0)];
    for (let done = 0; done < size; ) {
      if (start + done < heldFrom || start + done >= heldFrom + held.length) {
        held.buffer.transfer?.(0); // frees it now, and not at some later collection
        heldFrom = start + done - ((start + done) % READ_AHEAD);
        held = bytesOf(pack, heldFrom, heldFrom + READ_AHEAD);
      }
      const piece = held.subarray(start + done - heldFrom, start + size - heldFrom);
      heap.set(piece, offset + done);
      done += piece.length;
    }
    return size;
  }

  const streams = { read, llseek: FS.filesystems.MEMFS.stream_ops.llseek };
  let start = 4 + new DataView(bytesOf(pack, 0, 4).buffer).getUint32(0, true);
  for (const [name, usedBytes] of JSON.parse(new TextDecoder().decode(bytesOf(pack, 4, start)))) {
    const path = `${root}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    Object.assign(FS.create(path, 0o444), { start, usedBytes, stream_ops: streams });
    start += usedBytes;
  }
}
