// Runs the product's Python. No answer leaves here before what it changed is committed to the disk.

import { Disk } from "./disk.js";
import { mount } from "./mount.js";
import { startNetworks } from "./networks.js";
import { mountPack } from "./packs.js";
import { loadPyodide } from "./pyodide.mjs";

const PACKS = ["stdlib.bin", "library.bin", "product.bin", "models.bin"];
const LIBRARY = "/library";
const ARCHIVE = "/archive";
const NEXT_PAGE_MS = 500; // after a form, its next page may come before a photo's reading holds everything up
const RETRY_MS = 5000; // after the archive could not be written

// Lets the messages that have come be handled first.
function turn() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

async function start() {
  const disk = await Disk.open("sheetreader");
  async function fsInit(FS) {
    for (const name of PACKS) mountPack(FS, await (await fetch(name)).blob(), LIBRARY);
  }
  const [pyodide, networks, { quota, usage }] = await Promise.all([
    loadPyodide({ fsInit, stdLibURL: "data:,", env: { PYTHONPATH: LIBRARY, PYTHONDONTWRITEBYTECODE: "1" } }),
    startNetworks(),
    navigator.storage.estimate?.() ?? { quota: Infinity, usage: 0 },
  ]);
  self.pyodide = pyodide; // for the console and the tests
  const commit = mount(pyodide, disk, ARCHIVE, quota - usage);
  const bridge = pyodide.pyimport("bridge").start(ARCHIVE, networks, turn);
  commit();
  return { bridge, commit };
}

const started = start();
let [reading, timer] = [false, null];

function fail(error) {
  postMessage({ failed: String(error), busy: error.name === "NoModificationAllowedError" || error.name === "InvalidStateError" });
  close();
}

// Where the browser can suspend wasm (JSPI), pages are answered between a photo's runs of the networks.
async function readNext() {
  const { bridge, commit } = await started;
  if (reading) return;
  reading = true;
  const state = await (WebAssembly.Suspending ? bridge.work.callPromising() : bridge.work());
  commit();
  reading = false;
  if (state !== "idle") readIn(state === "stuck" ? RETRY_MS : 0);
}

function readIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => readNext().catch(fail), delay);
}

async function answer({ method, root, url, headers, body }) {
  const content = await body?.arrayBuffer();
  const { bridge, commit } = await started;
  const parts = []; // each a Blob at once, so that a large backup is never in this worker's memory
  function collect(chunk) {
    const buffer = chunk.getBuffer("u8");
    parts.push(new Blob([buffer.data]));
    buffer.release();
  }
  const head = JSON.parse(bridge.answer(JSON.stringify({ method, root, url, headers }), content, collect));
  content?.transfer?.(0); // frees it now
  commit();
  readIn(method === "GET" ? 0 : NEXT_PAGE_MS);
  return { ...head, body: new Blob(parts) };
}

onmessage = ({ data, ports: [port] }) => answer(data).then((answered) => port.postMessage(answered), fail);
started.then(() => {
  postMessage({ ready: true });
  readIn(NEXT_PAGE_MS);
}, fail);
