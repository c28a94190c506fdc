"use strict";

const MAGNIFICATION = 3.5;

function numbersIn(input) {
  return [...input.value.matchAll(/\d+/g)].map(({ 0: text, index }) => ({ text, start: index, end: index + text.length }));
}

// The first digit replaces a lone number, or the one of a list that is asked about. It never wipes a list.
function takeUp(input) {
  const numbers = numbersIn(input);
  const marked = numbers[input.dataset.marked];
  input.focus({ preventScroll: true });
  if (marked) input.setSelectionRange(marked.start, marked.end);
  else if (numbers.length > 1) input.setSelectionRange(input.value.length, input.value.length);
  else input.select();
}

function press(input, key) {
  let { selectionStart: start, selectionEnd: end } = input;
  if (key === "clear") [start, end] = [0, input.value.length];
  else if (key === "erase") start = start === end ? Math.max(start - 1, 0) : start;
  else if (!/\d/.test(key) && /\d/.test(input.value.slice(start, end))) start = end; // a sign goes after the number
  input.focus({ preventScroll: true });
  input.setRangeText(key.length === 1 ? key : "", start, end, "end");
  if (input.selectionEnd === input.value.length) input.scrollLeft = input.scrollWidth;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// A button for each number of a list: a finger is too wide to put the caret.
function numberButtons(holder, input) {
  function show() {
    const numbers = numbersIn(input);
    holder.hidden = numbers.length < 2 && holder.hidden; // once there, it stays, so that the keys do not move
    holder.replaceChildren(
      ...numbers.map(({ text, start, end }) => {
        const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
        button.setAttribute("aria-label", holder.dataset.label.replace("#", text));
        button.setAttribute("aria-pressed", start === input.selectionStart && input.selectionEnd === end);
        button.addEventListener("click", () => {
          input.focus({ preventScroll: true });
          input.setSelectionRange(start, end);
          show();
        });
        return button;
      }),
    );
  }
  if (numbersIn(input).length < 2) return;
  holder.addEventListener("mousedown", (event) => event.preventDefault());
  for (const name of ["input", "click", "keyup"]) input.addEventListener(name, show);
  show();
}

function keypad(pad) {
  const inputs = [...pad.closest("form").querySelectorAll("[data-numbers]")];
  let current = inputs.find((input) => input.matches(".doubt")) ?? inputs[0];
  function turnTo(input) {
    current.classList.remove("current");
    current = input;
    current.classList.add("current");
  }
  pad.hidden = false;
  for (const input of inputs) {
    let arriving = false;
    input.inputMode = "none";
    input.addEventListener("pointerdown", () => (arriving = input !== current));
    input.addEventListener("focus", () => turnTo(input));
    input.addEventListener("click", () => arriving && numbersIn(input).length < 2 && input.select());
  }
  pad.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps its caret
  pad.addEventListener("click", ({ target }) => {
    const key = target.closest("button")?.value;
    if (key === "next") takeUp(inputs[(inputs.indexOf(current) + 1) % inputs.length]);
    else if (key) press(current, key);
  });
  turnTo(current);
  takeUp(current);
  pad.closest("details")?.addEventListener("toggle", () => takeUp(current));
  document.querySelectorAll(".numbers").forEach((holder) => numberButtons(holder, current));
}

// The photo that is being copied stays where it was moved to, from row to row.
function viewer(frame) {
  const [image, key] = [frame.querySelector("img"), `viewer-${frame.dataset.keeps}`];
  function place() {
    const middle = [(frame.scrollWidth - frame.clientWidth) / 2, frame.scrollHeight / 5];
    frame.scrollTo(...JSON.parse(sessionStorage[key] ?? JSON.stringify(middle)));
    frame.addEventListener("scroll", () => (sessionStorage[key] = JSON.stringify([frame.scrollLeft, frame.scrollTop])));
  }
  if (image.complete) place();
  else image.addEventListener("load", place);
}

function corners(frame) {
  const fields = frame.closest("form").elements;
  const [image, glass] = ["img", "canvas"].map((name) => frame.querySelector(name));
  const handles = [...frame.querySelectorAll("button")];
  const at = (index) => [Number(fields[`x${index}`].value), Number(fields[`y${index}`].value)];
  const key = `corners-${location.pathname}`;
  function move(index, point) {
    const [x, y] = point.map((share) => Math.min(Math.max(share, 0), 1));
    fields[`x${index}`].value = x;
    fields[`y${index}`].value = y;
    Object.assign(handles[index].style, { left: `${100 * x}%`, top: `${100 * y}%` });
    frame.querySelector("polygon").setAttribute("points", handles.map((_, i) => at(i)).join(" "));
  }
  // Shows what the finger covers, on the other side of the photo.
  function magnify(index) {
    const [x, y] = at(index);
    const pen = glass.getContext("2d");
    const middle = glass.width / 2;
    glass.hidden = false;
    const scale = (MAGNIFICATION * image.clientWidth * glass.width) / (image.naturalWidth * glass.clientWidth);
    const [width, height] = [image.naturalWidth * scale, image.naturalHeight * scale];
    Object.assign(glass.style, { left: x > 0.5 ? "25%" : "75%", top: `${Math.min(Math.max(100 * y, 18), 82)}%` });
    pen.fillStyle = "#808080";
    pen.fillRect(0, 0, glass.width, glass.height);
    pen.drawImage(image, middle - x * width, middle - y * height, width, height);
    pen.fillStyle = "#0b4f9e";
    pen.fillRect(middle - 1.5, middle - 40, 3, 80);
    pen.fillRect(middle - 40, middle - 1.5, 80, 3);
  }
  function drag(index, point) {
    move(index, point);
    magnify(index);
    sessionStorage[key] = JSON.stringify(handles.map((_, i) => at(i)));
  }
  const kept = JSON.parse(sessionStorage[key] ?? "[]");
  handles.forEach((handle, index) => {
    let grip; // from the finger to the ring's middle, so that the ring does not jump
    const under = ({ clientX, clientY }) => {
      const box = frame.getBoundingClientRect();
      return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    };
    move(index, kept[index] ?? at(index));
    handle.addEventListener("pointerdown", (event) => {
      handle.setPointerCapture(event.pointerId);
      grip = at(index).map((share, axis) => share - under(event)[axis]);
      magnify(index);
    });
    handle.addEventListener("pointermove", (event) => {
      if (handle.hasPointerCapture(event.pointerId)) drag(index, under(event).map((share, axis) => share + grip[axis]));
    });
    for (const name of ["lostpointercapture", "blur"]) handle.addEventListener(name, () => (glass.hidden = true));
    handle.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      drag(index, at(index).map((share, axis) => share + step[axis] / 200));
    });
  });
}

document.querySelectorAll(".keypad").forEach(keypad);
document.querySelectorAll(".viewer").forEach(viewer);
document.querySelectorAll(".corners").forEach(corners);
if (matchMedia("(pointer: fine)").matches && !document.querySelector(".keypad")) {
  const input = document.querySelector(".edit input:not([type=hidden], [type=file])");
  input?.focus({ preventScroll: true });
  input?.select();
}
