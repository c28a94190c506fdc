"use strict";

const PING_MS = 4000;
const PATIENCE_MS = 5000; // for the answer to a poll or a ping
const DOUBLE_TAP_MS = 400;
const STUCK_MS = 10000; // after which a form that led nowhere may be sent again
const PART_BYTES = 4e6; // of a backup; the app on a phone holds several copies of one

function send(url, fields, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    const body = new FormData();
    Object.entries(fields).forEach(([name, value]) => body.append(name, value));
    request.open("POST", url);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => (request.status === 200 ? resolve(request.response) : reject());
    request.onerror = reject;
    request.send(body);
  });
}

function ask(url) {
  return fetch(url, { headers: { Accept: "application/json" }, signal: AbortSignal.timeout?.(PATIENCE_MS) });
}

function restore(form) {
  const [sending, problem] = [".sending", ".problem"].map((name) => form.querySelector(name));
  form.addEventListener("change", async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    let answer = { token: "" };
    let offset = 0;
    sending.hidden = false;
    problem.hidden = true;
    try {
      do {
        const backup = file.slice(offset, offset + PART_BYTES);
        const show = (share) => (sending.querySelector("progress").value = (offset + share * backup.size) / (file.size || 1));
        answer = await send(form.action, { token: answer.token, offset, backup }, show);
        offset += PART_BYTES;
      } while (offset < file.size);
      location.assign(answer.next);
    } catch {
      problem.textContent = form.dataset.failed;
      problem.hidden = false;
    }
    sending.hidden = true;
    form.reset();
  });
}

// While the computer does not answer, the page says so and stays, with whatever was typed into it.
function watchConnection(banner) {
  let leaving = false; // a browser drops the requests of a page that it leaves
  async function ping() {
    if (document.hidden) return;
    try {
      await (await ask(banner.dataset.ping)).text(); // an unread answer keeps its request open
      banner.hidden = true;
      dispatchEvent(new Event("connected"));
    } catch {
      banner.hidden = leaving;
    }
  }
  function hold(event) {
    if (banner.hidden) return;
    event.preventDefault();
    banner.animate({ opacity: [0.3, 1] }, 400);
    ping();
  }
  addEventListener("submit", hold, true);
  addEventListener("click", (event) => event.target.closest("a[href]") && hold(event), true);
  addEventListener("pagehide", () => (leaving = true));
  addEventListener("pageshow", () => {
    leaving = false;
    ping();
  });
  document.addEventListener("visibilitychange", ping);
  setInterval(ping, PING_MS);
}

// The second tap of a double tap must neither send the form again nor land on the next page's button.
function guardDoubleTaps() {
  const sent = new Set();
  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.method !== "post") return;
    if (sent.has(form)) return event.preventDefault();
    sent.add(form);
    event.submitter?.classList.add("busy");
    setTimeout(() => release(form), STUCK_MS);
  });
  function release(form) {
    sent.delete(form);
    form.querySelector(".busy")?.classList.remove("busy");
  }
  addEventListener("pageshow", () => sent.forEach(release));
  addEventListener("click", ({ target }) => target.closest("a, button:not([type=button])") && (sessionStorage.tapped = Date.now()), true);
  const left = Number(sessionStorage.tapped ?? 0) + DOUBLE_TAP_MS - Date.now();
  if (left > 0) {
    document.body.classList.add("settling");
    setTimeout(() => document.body.classList.remove("settling"), Math.min(left, DOUBLE_TAP_MS));
  }
}

// The pictures above the table arrive late, and would push the row that was edited out of sight.
function returnToRow() {
  const row = location.hash.startsWith("#row-") && document.getElementById(location.hash.slice(1));
  if (!row) return;
  let moved = false;
  for (const name of ["touchmove", "wheel", "keydown"]) addEventListener(name, () => (moved = true), { once: true, passive: true });
  const centre = () => moved || row.scrollIntoView({ block: "center" });
  centre();
  addEventListener("load", centre);
}

document.querySelectorAll("form.restore").forEach(restore);
addEventListener("keydown", (event) => event.key === "Escape" && document.querySelector("[data-escape]")?.click());
returnToRow();
guardDoubleTaps();
document.querySelectorAll("[data-ping]").forEach(watchConnection);
