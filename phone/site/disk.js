// The archive's folder, kept in three files of the browser's private file system (OPFS).
//
// Python needs files at once, but OPFS opens them only asynchronously. So the contents of all files lie as blocks in
// one file that stays open, and an index lists the folders and each file's blocks. A block that the stored index names
// is never written to: a change goes to a free block. `commit` flushes the blocks, and then writes the index over the
// older of its two copies. However the tab ends, the next start finds the folder as it was at one commit.

const BLOCK = 1 << 16; // bytes
const HEAD = 8; // bytes before an index: its length and its checksum
// Room for the index is taken with the blocks, so that a full quota fails a write, and never a commit.
const INDEX_BYTES = 1 << 17;
const INDEX_BYTES_A_BLOCK = 256;

const checksum = (bytes) => bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), 2166136261) >>> 0; // FNV-1a

function write(handle, bytes, at) {
  if (handle.write(bytes, { at }) !== bytes.length) throw new DOMException("A short write", "QuotaExceededError");
}

function readIndex(handle) {
  const bytes = new Uint8Array(handle.getSize());
  handle.read(bytes, { at: 0 });
  if (bytes.length < HEAD) return null;
  const [length, sum] = new Uint32Array(bytes.buffer, 0, 2);
  const text = bytes.subarray(HEAD, HEAD + length);
  return checksum(text) === sum ? JSON.parse(new TextDecoder().decode(text)) : null;
}

// A file is any object with `usedBytes` and `blocks`, in which null stands for a block of zeros.
export class Disk {
  static async open(name) {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create: true });
    const handles = [];
    for (const file of ["blocks", "index-0", "index-1"]) {
      handles.push(await (await folder.getFileHandle(file, { create: true })).createSyncAccessHandle());
    }
    return new Disk(...handles);
  }

  constructor(data, ...indexes) {
    Object.assign(this, { data, indexes, scratch: new Uint8Array(BLOCK) });
    const [latest] = indexes.map(readIndex).filter(Boolean).sort((a, b) => b.serial - a.serial);
    if (!latest && data.getSize()) throw new Error("Both copies of the archive's index are damaged.");
    this.serial = latest?.serial ?? 0;
    if (latest) this.settle(latest.entries, JSON.stringify(latest.entries));
    else {
      this.makeRoom(0);
      this.commit([]);
    }
  }

  // `entries` are { path } for a folder, and then { path, mtime, usedBytes, blocks } for each file in it.
  commit(entries) {
    const listing = JSON.stringify(entries);
    if (listing !== this.listing) {
      const text = new TextEncoder().encode(`{"serial":${this.serial + 1},"entries":${listing}}`);
      const index = this.indexes[(this.serial + 1) % 2];
      this.data.flush();
      write(index, text, HEAD);
      write(index, new Uint8Array(Uint32Array.of(text.length, checksum(text)).buffer), 0);
      index.flush();
      this.serial += 1;
    } else if (!this.writers.size) return;
    this.settle(entries, listing);
  }

  settle(entries, listing) {
    const used = new Set(entries.flatMap((entry) => entry.blocks ?? []));
    used.delete(null);
    this.count = [...used].reduce((most, block) => Math.max(most, block + 1), 0);
    this.free = [...Array(this.count).keys()].filter((block) => !used.has(block)).reverse();
    this.writers = new Map(); // by block: the file that took it since the last commit, and may write to it in place
    this.listing = listing;
    if (this.data.getSize() > this.count * BLOCK) this.data.truncate(this.count * BLOCK);
  }

  get entries() {
    return JSON.parse(this.listing);
  }

  makeRoom(blocks) {
    const needed = INDEX_BYTES + blocks * INDEX_BYTES_A_BLOCK;
    for (const index of this.indexes) if (index.getSize() < needed) index.truncate(needed + INDEX_BYTES);
  }

  // Calls `act` for each block that a stretch of a file touches.
  static pieces(bytes, position, act) {
    for (let done = 0; done < bytes.length; ) {
      const within = (position + done) % BLOCK;
      const piece = bytes.subarray(done, done + BLOCK - within);
      act(Math.floor((position + done) / BLOCK), within, piece);
      done += piece.length;
    }
  }

  read(file, into, position) {
    const bytes = into.subarray(0, Math.max(file.usedBytes - position, 0));
    Disk.pieces(bytes, position, (number, within, piece) => {
      const block = file.blocks[number] ?? null;
      if (block === null) piece.fill(0);
      else if (this.data.read(piece, { at: block * BLOCK + within }) < piece.length) throw new Error("A short read");
    });
    return bytes.length;
  }

  write(file, bytes, position) {
    Disk.pieces(bytes, position, (number, within, piece) => {
      if (this.writers.get(file.blocks[number]) === file) write(this.data, piece, file.blocks[number] * BLOCK + within);
      else {
        this.read(file, this.scratch.fill(0), number * BLOCK);
        this.scratch.set(piece, within);
        file.blocks[number] = this.store(this.scratch, file);
      }
      file.usedBytes = Math.max(file.usedBytes, number * BLOCK + within + piece.length);
    });
    return bytes.length;
  }

  store(content, file) {
    if (!this.free.length) this.makeRoom(this.count + 1);
    const block = this.free.at(-1) ?? this.count;
    write(this.data, content, block * BLOCK);
    if (this.free.pop() === undefined) this.count += 1;
    this.writers.set(block, file);
    return block;
  }

  resize(file, size) {
    const kept = Math.ceil(size / BLOCK);
    if (size < file.usedBytes) this.write(file, new Uint8Array(Math.min(kept * BLOCK, file.usedBytes) - size), size);
    file.blocks.length = Math.min(file.blocks.length, kept);
    file.usedBytes = size;
  }
}
