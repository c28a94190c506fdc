// Runs the product's Python. No answer leaves here before what it changed is committed to the disk.

import { Disk } from "./disk.js";
import { mount } from "./mount.js";
import { startNetworks } from "./networks.js";
import { loadPyodide } from "./pyodide.mjs";

const LIBRARY = "/library";
const ARCHIVE = "/archive";
const NEXT_PAGE_MS = 500; // after a form, its next page may come before a photo's reading holds everything up
const RETRY_MS = 5000; // after the archive could not be written

// library.bin is the length of a list of [path, size], that list, and the files. They stay where they are.
function unpack(FS, pack) {
  let at = 4 + new DataView(pack).getUint32(0, true);
  for (const [name, size] of JSON.parse(new TextDecoder().decode(new Uint8Array(pack, 4, at - 4)))) {
    const path = `${LIBRARY}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, new Uint8Array(pack, at, size), { canOwn: true });
    at += size;
  }
}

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
  const fetched = (name) => fetch(name).then((response) => response.arrayBuffer());
  const [pyodide, networks, { quota, usage }, ...packs] = await Promise.all([
    loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" } }),
    startNetworks(),
    navigator.storage.estimate?.() ?? { quota: Infinity, usage: 0 },
    ...["library.bin", "product.bin", "binaries.bin", "models.bin"].map(fetched),
  ]);
  self.pyodide = pyodide; // for the console and the tests
  packs.forEach((pack) => unpack(pyodide.FS, pack));
  pyodide.pyimport("sys").path.append(LIBRARY);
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
  const start = performance.now();
  const state = await (WebAssembly.Suspending ? bridge.work.callPromising() : bridge.work());
  commit();
  reading = false;
  if (state === "idle") return;
  performance.measure("reading", { start }); // for the benchmark
  readIn(state === "stuck" ? RETRY_MS : 0);
}

function readIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => readNext().catch(fail), delay);
}

async function answer({ method, root, url, headers, body }) {
  const content = await body?.arrayBuffer();
  const { bridge, commit } = await started;
  const parts = []; // each a Blob at once, so that a large backup is never in this worker's memory
  const collect = (chunk) => parts.push(new Blob([chunk.toJs()]));
  const head = JSON.parse(bridge.answer(JSON.stringify({ method, root, url, headers }), content, collect));
  commit();
  readIn(method === "GET" ? 0 : NEXT_PAGE_MS);
  return { ...head, body: new Blob(parts) };
}

onmessage = ({ data, ports: [port] }) => answer(data).then((answered) => port.postMessage(answered), fail);
started.then(() => {
  postMessage({ ready: true });
  readIn(NEXT_PAGE_MS);
}, fail);
