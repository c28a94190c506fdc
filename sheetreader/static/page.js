"use strict";

const POLL_MS = 120;

function send(url, file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    const body = new FormData();
    body.append("photo", file);
    request.open("POST", url);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => (request.status === 200 ? resolve(request.response.tokens) : reject());
    request.onerror = reject;
    request.send(body);
  });
}

function camera(form) {
  const [sending, problem, rest] = [".sending", ".problem", "[data-rest]"].map((name) => form.querySelector(name));
  const bar = sending.querySelector("progress");
  form.addEventListener("change", async (event) => {
    const files = [...event.target.files];
    const tokens = [];
    const failures = [];
    if (!files.length) return;
    sending.hidden = false;
    problem.hidden = rest.hidden = true;
    for (const [index, file] of files.entries()) {
      const tooLarge = file.size >= form.dataset.most;
      try {
        if (tooLarge) throw new RangeError();
        tokens.push(...(await send(form.action, file, (share) => (bar.value = (index + share) / files.length))));
      } catch {
        failures.push(`${file.name}: ${tooLarge ? form.dataset.tooLarge : form.dataset.failed}`);
      }
    }
    form.reset();
    rest.href = `${form.action}/${tokens.join(",")}`;
    if (!failures.length) return location.assign(rest.href);
    problem.textContent = failures.join("\n");
    sending.hidden = true;
    problem.hidden = false;
    rest.hidden = !tokens.length;
  });
  addEventListener("pageshow", () => (sending.hidden = true));
}

async function poll(bar) {
  try {
    const response = await fetch(location.href, { headers: { Accept: "application/json" } });
    if (!response.ok) return location.reload();
    const { done, total } = await response.json();
    if (done === total) return location.replace(location.href);
    if (total > 1) bar.value = done;
  } catch {
    // The Wi-Fi dropped for a moment: ask again.
  }
  setTimeout(poll, POLL_MS, bar);
}

function keypad(pad) {
  const input = pad.closest("form").elements.text;
  let untouched = true;
  pad.hidden = false;
  input.inputMode = "none";
  input.addEventListener("input", () => (untouched = false));
  pad.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const kept = untouched && /\d/.test(target.value) ? "" : input.value;
    input.value = target.value ? kept + target.value : kept.slice(0, -1);
    untouched = false;
  });
}

function corners(frame) {
  const fields = frame.closest("form").elements;
  const handles = [...frame.querySelectorAll("button")];
  const at = (index) => [Number(fields[`x${index}`].value), Number(fields[`y${index}`].value)];
  function move(index, point) {
    const [x, y] = point.map((share) => Math.min(Math.max(share, 0), 1));
    fields[`x${index}`].value = x;
    fields[`y${index}`].value = y;
    Object.assign(handles[index].style, { left: `${100 * x}%`, top: `${100 * y}%` });
    frame.querySelector("polygon").setAttribute("points", handles.map((_, i) => at(i)).join(" "));
  }
  handles.forEach((handle, index) => {
    move(index, at(index));
    handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener("pointermove", (event) => {
      const box = frame.getBoundingClientRect();
      if (!handle.hasPointerCapture(event.pointerId)) return;
      move(index, [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]);
    });
    handle.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      move(index, at(index).map((share, axis) => share + step[axis] / 100));
    });
  });
}

document.querySelectorAll("form.camera").forEach(camera);
document.querySelectorAll("[data-poll]").forEach(poll);
document.querySelectorAll(".keypad").forEach(keypad);
document.querySelectorAll(".corners").forEach(corners);
addEventListener("keydown", (event) => event.key === "Escape" && document.querySelector("[data-escape]")?.click());
if (matchMedia("(pointer: fine)").matches) {
  const input = document.querySelector(".edit input");
  (input ?? document.querySelector(".answers .primary"))?.focus({ preventScroll: true });
  input?.select();
}
