// The page around the product's own pages: it starts Python, shows them in a frame, and carries their requests.
// It uses `outbox` of camera.js for the photos that are taken meanwhile.

import { install } from "./installing.js";
import { offer } from "./sharing.js";
import { language, linkManifest, say, showTexts } from "./words.js";

const APP = new URL("app", location.href);
const BUSY_TRIES = 20; // to open the archive, which a tab that has just lost it may still hold
const BUSY_MS = 250;
const HAS_SIMD = WebAssembly.validate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123)); // () -> v128
const [starting, waiting, stopped, shutter] = ["starting", "waiting", "stopped", "shutter"].map((id) => document.getElementById(id));
const frame = Object.assign(document.createElement("iframe"), { title: say("web.name") });
let python = null; // the worker, while this tab holds the archive
let photos = Promise.resolve(); // until those taken here are in the outbox

function stop(reason, cause = "") {
  if (!stopped.hidden) return;
  python?.terminate();
  python = null;
  frame.remove();
  document.querySelector("dialog").close();
  stopped.querySelector(".problem").textContent = say(`phone.${reason}`);
  stopped.querySelector(".quiet").textContent = cause;
  [starting.hidden, stopped.hidden, waiting.hidden, shutter.hidden] = [false, false, true, true];
}

function askPython({ url, method = "GET", headers = {}, referrer = "", body }) {
  const { port1, port2 } = new MessageChannel();
  headers = { ...headers, Cookie: `lang=${language()}`, Referer: referrer };
  python.postMessage({ method, root: APP.pathname, url, headers, body }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

function offerFile(coming, url, name) {
  offer(coming, name, () => url.startsWith(`${APP}/backup.zip`) && askPython({ url: `${APP}/backup/kept`, method: "POST" }));
}

async function carry({ data: request, ports: [port] }) {
  if (!python) return;
  const answer = await askPython(request);
  const chosen = answer.headers["Set-Cookie"]?.match(/^lang=(\w+)/);
  if (chosen) {
    showTexts(chosen[1]);
    linkManifest();
  }
  if (!request.navigates || !answer.headers["Content-Disposition"]?.startsWith("attachment")) return port.postMessage(answer);
  port.postMessage({ status: 204, headers: {} }); // the page stays
  offerFile(answer, request.url);
}

// A link with `download` would go to the network, past the service worker.
function catchDownload(event) {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  offerFile(askPython({ url: link.href }), link.href, link.download);
}

// Sends what the outbox holds, and shows its reading; with nothing there, the first page.
async function showPhotosOrHome() {
  const tokens = [];
  for (const letter of await outbox.stored((store) => store.getAll())) outbox.letters.set(letter.id, letter);
  for (const letter of [...outbox.letters.values()]) tokens.push(...(await outbox.deliver(letter)));
  if (!stopped.hidden) return;
  if (outbox.letters.size) alert(say("web.upload_failed"));
  outbox.letters.clear(); // the frame's page goes on trying with those that are stored
  frame.src = tokens.length ? `${APP}/uploads/${tokens.join(",")}` : `${APP}/`;
  if (!frame.isConnected) document.body.append(frame);
}

async function startPython() {
  for (let tries = 1; stopped.hidden; tries += 1) {
    python = new Worker("worker.js", { type: "module" });
    const { ready, failed, busy } = await new Promise((resolve) => {
      python.onmessage = ({ data }) => resolve(data);
      python.onerror = ({ message }) => resolve({ failed: message ?? "worker.js" });
    });
    if (ready) return (python.onmessage = ({ data }) => stop("failed", data.failed));
    if (!busy || tries === BUSY_TRIES) return stop(busy ? "elsewhere" : "failed", failed);
    await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
  }
}

async function start() {
  if (!HAS_SIMD || !navigator.serviceWorker || !navigator.storage?.getDirectory || !navigator.locks || !self.DecompressionStream) {
    return stop("unfit");
  }
  // The newest tab takes the archive. The one that loses it may be stopped at any moment, as if it were closed.
  navigator.locks.request("sheetreader", { steal: true }, () => new Promise(() => {})).catch(() => stop("elsewhere"));
  const [label, bar] = waiting.children;
  try {
    await install((share) => ([label.textContent, bar.value] = [say("phone.downloading"), share]));
  } catch (error) {
    return stop("not_downloaded", error.message);
  }
  linkManifest(); // not sooner: a request would wake the old service worker, which a new version waits to see stop
  label.textContent = say("phone.starting");
  bar.removeAttribute("value");
  navigator.storage.persist?.();
  navigator.serviceWorker.onmessage = carry;
  await startPython();
  if (python) photos = photos.then(showPhotosOrHome);
}

shutter.addEventListener("change", ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  photos = photos.then(async () => {
    await outbox.put(`${APP}/uploads`, file);
    target.value = "";
    document.getElementById("taken").hidden = false;
    if (frame.isConnected) await showPhotosOrHome(); // the app got ready while the camera was open
  });
});
frame.addEventListener("load", () => {
  starting.hidden = true;
  document.getElementById("taken").hidden = true;
  frame.contentWindow.addEventListener("click", catchDownload);
});
stopped.querySelector("button").addEventListener("click", () => location.reload());
showTexts();
start();
