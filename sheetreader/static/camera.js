"use strict";
// Sends photos, and follows their reading. It uses `send`, `ask` and the event "connected" of page.js.

const POLL_MS = 150;
const RETRY_MS = 8000; // at least, between two tries to send what waits

// A photo from the camera is in no gallery. So it is kept in the browser's storage until the computer has it.
const outbox = {
  letters: new Map(), // by id: { id, address, name, content }
  async stored(act) {
    try {
      const opening = indexedDB.open("sheetreader");
      opening.onupgradeneeded = () => opening.result.createObjectStore("outbox", { keyPath: "id" });
      await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
      const transaction = opening.result.transaction("outbox", "readwrite");
      const request = act(transaction.objectStore("outbox"));
      await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
      opening.result.close();
      return request.result;
    } catch {
      return []; // a browser without storage still holds the photo while this page is open
    }
  },
  async put(address, file) {
    const letter = { id: `${Date.now()}-${Math.random()}`, address, name: file.name, content: await file.arrayBuffer() };
    this.letters.set(letter.id, letter);
    await this.stored((store) => store.put(letter));
    return letter;
  },
  async drop({ id }) {
    this.letters.delete(id);
    await this.stored((store) => store.delete(id));
  },
  // Gives the upload's tokens; none if the photo still waits.
  async deliver(letter, onProgress = () => {}) {
    try {
      const { tokens } = await send(letter.address, { photo: new File([letter.content], letter.name) }, onProgress);
      await this.drop(letter);
      return tokens;
    } catch {
      return [];
    }
  },
};

let sending = 0; // how many batches from the camera are being sent now
let retrying = null; // while photos that had to wait are being sent: the promise of its end
let cameraIsUsed = false; // from then on this page may not be left by itself, or the photo would be lost

function showOutbox(someArrived = false) {
  const notice = document.querySelector(".outbox");
  const count = outbox.letters.size;
  notice.hidden = !count && !someArrived;
  notice.querySelector("b").textContent = count;
  notice.querySelectorAll("[data-unsent]").forEach((part) => (part.hidden = !count));
  notice.querySelector("[data-sent]").hidden = !someArrived;
}

async function watchOutbox(notice) {
  let triedAt = 0;
  async function sendAll() {
    let arrived = 0;
    for (const letter of [...outbox.letters.values()]) arrived += (await outbox.deliver(letter)).length;
    [retrying, triedAt] = [null, Date.now()];
    showOutbox(arrived > 0);
  }
  function retry() {
    if (!sending && !retrying && outbox.letters.size && Date.now() - triedAt >= RETRY_MS) retrying = sendAll();
  }
  notice.querySelector("button").addEventListener("click", async () => {
    for (const letter of [...outbox.letters.values()]) await outbox.drop(letter);
    showOutbox();
  });
  for (const letter of await outbox.stored((store) => store.getAll())) outbox.letters.set(letter.id, letter);
  showOutbox();
  addEventListener("connected", retry);
  retry();
}

function camera(form) {
  const [label, problem] = [".sending", ".problem"].map((name) => form.querySelector(name));
  const bar = label.querySelector("progress");
  const tokens = [];
  let taps = 0; // on the camera, for which no photo has come yet
  form.addEventListener("click", ({ target }) => {
    if (!target.matches("input")) return;
    cameraIsUsed = true;
    taps = 1;
  });
  form.addEventListener("change", async ({ target }) => {
    const files = [...target.files];
    const tooLarge = files.filter((file) => file.size >= form.dataset.most);
    const before = tokens.length;
    form.reset();
    if (!files.length) return;
    [cameraIsUsed, taps, label.hidden] = [true, 0, false];
    sending += 1;
    for (const [index, file] of files.entries()) {
      if (tooLarge.includes(file)) continue;
      const letter = await outbox.put(form.action, file);
      tokens.push(...(await outbox.deliver(letter, (share) => (bar.value = (index + share) / files.length))));
    }
    await retrying;
    sending -= 1;
    if (sending) return;
    if (!tooLarge.length && !outbox.letters.size && !taps) {
      return location.assign(form.dataset.then ?? `${new URL(form.action).pathname}/${tokens.join(",")}`);
    }
    label.hidden = true;
    problem.textContent = tooLarge.map((file) => `${file.name}: ${form.dataset.tooLarge}`).join("\n");
    problem.hidden = !tooLarge.length;
    showOutbox(tokens.length > before);
    scrollTo(0, 0);
  });
  addEventListener("pageshow", () => {
    label.hidden = true;
    tokens.length = 0;
  });
}

// The list is renewed in place, so that the camera above it can be used all the while.
async function renewList() {
  const address = new URL(location.href);
  address.searchParams.set("list", "");
  const fresh = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  for (const id of ["progress", "results"]) document.getElementById(id).replaceWith(fresh.getElementById(id));
  document.title = fresh.title;
}

async function followReading(pagesShown) {
  let pause = POLL_MS;
  try {
    const answer = await ask(location.href);
    if (!answer.ok) return location.reload();
    const { done, total, pages, problem } = await answer.json();
    if (done === total && total === 1 && !cameraIsUsed) return location.replace(location.href);
    if (done === total || pages !== pagesShown) await renewList();
    pagesShown = pages;
    const bar = document.querySelector("[data-poll]");
    if (!bar) return;
    Object.assign(bar.nextElementSibling, { hidden: !problem, textContent: problem ?? "" });
  } catch {
    pause *= 10;
  }
  setTimeout(followReading, pause, pagesShown);
}

document.querySelectorAll("form.camera").forEach(camera);
document.querySelectorAll(".outbox").forEach(watchOutbox);
if (document.querySelector("[data-poll]")) followReading(0);
