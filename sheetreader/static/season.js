"use strict";

// A filter applies as soon as it is chosen. A day applies by the button, as it may be half typed.
function filter(form) {
  form.addEventListener("change", ({ target }) => target.matches("select") && form.requestSubmit());
  addEventListener("pageshow", () => form.reset()); // after Back, show the filter that the page was made with
}

// One box ticks every sheet of an evening, or of the list, and stays ticked only while they all are.
function tickAll(all) {
  const boxes = [...all.closest(".evening, form").querySelectorAll("input[name=sheet]")];
  all.closest("label").hidden = false;
  all.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
  all.form.addEventListener("change", () => (all.checked = boxes.every((box) => box.checked)));
}

document.querySelectorAll("form[data-filter]").forEach(filter);
document.querySelectorAll("[data-tick-all], [name=everything]").forEach(tickAll);
