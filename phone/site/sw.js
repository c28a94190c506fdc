// Keeps one whole version of the app, and hands each request for a page to the tab that runs Python.
// The build puts FILES before this: by name, { hash, size, type, source }. A source other than the name is gzipped.

const SCOPE = registration.scope;
const APP = `${SCOPE}app/`;
const CACHE = `sheetreader ${SCOPE}`;
const WATCH_MS = 1000;
const keyOf = (name) => `${SCOPE}${name}?${FILES[name].hash}`; // so versions share the files that did not change

async function download(cache, name, count) {
  const { hash, type, source } = FILES[name];
  const response = await fetch(source, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${source}: ${response.status}`);
  let stream = response.body.pipeThrough(new TransformStream({ transform: (chunk, on) => on.enqueue(count(chunk)) }));
  if (source !== name) stream = stream.pipeThrough(new DecompressionStream("gzip"));
  const content = await new Response(stream).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== hash) {
    throw new Error(`${name} is of another version`);
  }
  await cache.put(keyOf(name), new Response(content, { headers: { "Content-Type": type } }));
}

// If any file fails, this version is dropped, and the one before it stays in use.
async function install() {
  const [cache, progress] = [await caches.open(CACHE), new BroadcastChannel(CACHE)];
  const total = Object.values(FILES).reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  function count(chunk) {
    progress.postMessage((done += chunk.length) / total);
    return chunk;
  }
  for (const name of Object.keys(FILES)) {
    if (await cache.match(keyOf(name))) done += FILES[name].size;
    else await download(cache, name, count);
  }
}

async function dropOtherVersions() {
  if (registration.installing || registration.waiting) return; // a still newer one has files here
  const [cache, wanted] = [await caches.open(CACHE), new Set(Object.keys(FILES).map(keyOf))];
  for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
}

async function stored(name) {
  const cache = await caches.open(CACHE);
  if (!(await cache.match(keyOf(name)))) await download(cache, name, (chunk) => chunk); // something cleared the cache
  return cache.match(keyOf(name));
}

// Only the tab that holds the archive answers. A request that outlives its tab must end, as no new version can take
// over from a worker that is still waiting.
async function fromPython(request) {
  const { method, url, referrer, mode } = request;
  const body = method === "POST" ? await request.blob() : null;
  const asked = { method, url, referrer, headers: Object.fromEntries(request.headers), body, navigates: mode === "navigate" };
  const tabs = (await clients.matchAll({ includeUncontrolled: true })).filter((tab) => !tab.url.startsWith(APP));
  let watch;
  const { status, headers, body: content } = await new Promise((resolve, reject) => {
    watch = setInterval(async () => {
      const open = await clients.matchAll({ includeUncontrolled: true });
      if (!tabs.some((tab) => open.some(({ id }) => id === tab.id))) reject(new Error("The tab has gone."));
    }, WATCH_MS);
    for (const tab of tabs) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      tab.postMessage(asked, [port2]);
    }
  }).finally(() => clearInterval(watch));
  if (status > 300 && status < 304) return Response.redirect(new URL(headers.Location, url), status);
  return new Response([204, 304].includes(status) ? null : content, { status, headers });
}

function route(request) {
  const name = request.url.slice(SCOPE.length).replace(/[?#].*/, "").replace(/^app\/static\//, "static/") || "index.html";
  if (Object.hasOwn(FILES, name)) return stored(name);
  if (!request.url.startsWith(APP)) return fetch(request);
  if (request.destination === "document") return Response.redirect(SCOPE, 303); // a page without its shell
  return name === "app/ping" ? new Response("{}") : fromPython(request);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(dropOtherVersions().then(() => clients.claim())));
addEventListener("message", (event) => event.waitUntil(event.data === "take over" ? skipWaiting() : clients.claim()));
addEventListener("fetch", (event) => event.request.url.startsWith(SCOPE) && event.respondWith(route(event.request)));
