// The shell's language and its texts, which the build takes from the product's own.

import TEXTS from "./texts.js";

const wanted = () => [localStorage.sheetreaderLanguage, ...navigator.languages.map((tag) => tag.slice(0, 2))];
export const language = () => wanted().find((each) => each in TEXTS) ?? "en";
export const say = (key) => TEXTS[language()][key];

export function linkManifest() {
  document.querySelector("[rel=manifest]").href = `manifest-${language()}.json`;
}

export function showTexts(chosen) {
  if (chosen) localStorage.sheetreaderLanguage = chosen;
  document.documentElement.lang = language();
  document.title = say("web.name");
  for (const element of document.querySelectorAll("[data-text]")) element.textContent = say(element.dataset.text);
}
