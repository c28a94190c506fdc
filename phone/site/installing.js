// Sees to it that a whole version of the app is stored, and that this page is served from it.

const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));

// Fails if the first download does. A newer version comes in the background, and is taken up at the next start.
export async function install(onProgress) {
  const workers = navigator.serviceWorker;
  const scope = new URL(".", location.href).href;
  const known = await workers.getRegistration();
  const registration = known?.scope === scope && known.active ? known : await workers.register("sw.js");
  if (registration.active && registration.waiting) {
    registration.waiting.postMessage("take over");
    await next(workers, "controllerchange");
    location.reload();
    return new Promise(() => {});
  }
  if (registration.active) registration.update().catch(() => {}); // offline, as a rule
  else {
    const arriving = registration.installing ?? registration.waiting;
    const progress = Object.assign(new BroadcastChannel(`sheetreader ${scope}`), { onmessage: ({ data }) => onProgress(data) });
    while (!["activated", "redundant"].includes(arriving.state)) await next(arriving, "statechange");
    progress.close();
    if (arriving.state === "redundant") throw new Error("The download failed.");
  }
  if (workers.controller !== registration.active) {
    registration.active.postMessage("claim");
    await next(workers, "controllerchange");
  }
}
