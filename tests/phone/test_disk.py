"""disk.js, over files in memory that lose power or run out of room at each step in turn."""

import pytest

from phone import browser, parts

RIG = """
const { Disk } = await import("./disk.js");
let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;

// What was not flushed may or may not have reached the medium, in any order, and in part.
class Medium {
  steps = 0; failAt = Infinity; quota = Infinity;
  files = [0, 1, 2].map(() => ({ now: new Uint8Array(), flushed: new Uint8Array() }));
  step() { if (++this.steps >= this.failAt) throw new Error("no power"); }
  resize(file, size) {
    const others = this.files.reduce((sum, each) => sum + each.now.length, 0) - file.now.length;
    if (size > file.now.length && others + size > this.quota) throw new DOMException("", "QuotaExceededError");
    const resized = new Uint8Array(size);
    resized.set(file.now.subarray(0, size));
    file.now = resized;
  }
  open() {
    return new Disk(...this.files.map((file) => ({
      getSize: () => file.now.length,
      read(into, { at }) { const part = file.now.subarray(at, at + into.length); into.set(part); return part.length; },
      write: (bytes, { at }) => {
        this.step();
        if (at + bytes.length > file.now.length) this.resize(file, at + bytes.length);
        file.now.set(bytes, at);
        return bytes.length;
      },
      truncate: (size) => (this.step(), this.resize(file, size)),
      flush: () => (this.step(), (file.flushed = file.now.slice())),
    })));
  }
  restart() {
    for (const file of this.files) {
      for (let at = 0; at < Math.min(file.now.length, file.flushed.length); at += 64) {
        if (random(2)) file.now.set(file.flushed.subarray(at, Math.min(at + 64, file.now.length)), at);
      }
    }
    this.failAt = Infinity;
    return this.open();
  }
}

const digest = (bytes) => `${bytes.length}:${bytes.reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0)}`;
function contents(disk) {
  return disk.entries.map((file) => {
    const bytes = new Uint8Array(file.usedBytes).fill(255);
    disk.read(file, bytes, 0);
    return digest(bytes);
  }).join();
}

// Changes two files and plain copies of them alike. `states` gets each state before its commit, and again after it.
function work(disk, states) {
  seed = 7;
  const files = ["a", "b"].map((path) => ({ path, usedBytes: 0, blocks: [] }));
  const copies = files.map(() => new Uint8Array());
  for (let turn = 1; turn <= 16; turn += 1) {
    const [which, at, length] = [random(2), random(150000), random(3) && 1 + random(80000)];
    const copy = new Uint8Array(length ? Math.max(copies[which].length, at + length) : at);
    copy.set(copies[which].subarray(0, copy.length));
    copies[which] = copy.fill(turn, at, at + length);
    if (length) disk.write(files[which], new Uint8Array(length).fill(turn), at);
    else disk.resize(files[which], at);
    if (turn % 2) continue;
    states.attempted = copies.map(digest).join();
    disk.commit(files);
    states.acknowledged = states.attempted;
  }
}
"""


@pytest.fixture
def run(playwright, tmp_path):
    with browser.hosted(parts.HERE / "site") as address, browser.chromium(playwright, tmp_path / "profile") as context:
        page = context.new_page()
        page.goto(f"{address}shell.css")
        yield lambda script: page.evaluate(f"async () => {{ {RIG} {script} }}")


def test_a_power_cut_at_any_step_leaves_the_last_commit_or_the_next(run):
    outcomes = run("""
        const outcomes = [];
        for (let failAt = 1, ended = false; !ended; failAt += 1) {
          const [medium, states] = [Object.assign(new Medium(), { failAt }), { acknowledged: "" }];
          try { work(medium.open(), states); ended = true; }
          catch (error) { if (error.message !== "no power") throw error; }
          seed = failAt;
          outcomes.push({ found: contents(medium.restart()), ...states });
        }
        return outcomes;""")
    assert len({each["found"] for each in outcomes}) == 9
    assert [each for each in outcomes if each["found"] not in (each["acknowledged"], each.get("attempted"))] == []


def test_a_full_quota_fails_a_write_and_never_the_commit(run):
    written, found, error = run("""
        const medium = Object.assign(new Medium(), { quota: 1e6 });
        const [disk, file] = [medium.open(), { path: "a", usedBytes: 0, blocks: [] }];
        try {
          for (;;) disk.write(file, new Uint8Array(1000).fill(9), file.usedBytes);
        } catch (error) {
          medium.quota = 0;
          disk.commit([file, ...Array.from({ length: 99 }, () => ({ path: "x".repeat(99), usedBytes: 0 }))]);
          return [digest(new Uint8Array(file.usedBytes).fill(9)), contents(medium.restart()), error.name];
        }""")
    assert error == "QuotaExceededError"
    assert found.startswith(f"{written},") and not written.startswith("0:")


def test_blocks_without_an_index_are_refused_and_not_written_over(run):
    assert run("""
        const medium = new Medium();
        work(medium.open(), {});
        const before = digest(medium.files[0].now);
        medium.files.slice(1).forEach((file) => file.now.fill(0));
        try { medium.open(); } catch (error) { return [error.message, before === digest(medium.files[0].now)]; }
        """) == ["Both copies of the archive's index are damaged.", True]
