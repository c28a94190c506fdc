"use strict";

// A filter applies as soon as it is chosen. A day applies by the button, as it may be half typed.
function filter(form) {
  form.addEventListener("change", ({ target }) => target.matches("select") && form.requestSubmit());
  addEventListener("pageshow", () => form.reset()); // after Back, show the filter that the page was made with
}

// One box ticks every sheet of its evening.
function evening(section) {
  const all = section.querySelector("[data-tick-all]");
  const boxes = [...section.querySelectorAll("input[name=sheet]")];
  if (!all) return;
  all.closest("label").hidden = false;
  section.addEventListener("change", ({ target }) => {
    if (target === all) boxes.forEach((box) => (box.checked = all.checked));
    else all.checked = boxes.every((box) => box.checked);
  });
}

document.querySelectorAll("form[data-filter]").forEach(filter);
document.querySelectorAll(".evening").forEach(evening);
