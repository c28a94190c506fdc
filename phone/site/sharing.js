// Offers a backup or an export to the phone's share sheet, or to its downloads. Sharing needs a tap of its own, and
// Chrome shares only some kinds of file, ZIP and XLSX not among them: hence a dialog, with both ways.

import { say } from "./words.js";

const dialog = document.querySelector("dialog");
const [title, bar, problem, share, save] = ["h2", "progress", ".problem", "#share", "#save"].map((name) => dialog.querySelector(name));
const showOnly = (...shown) => [bar, problem, share, save].forEach((part) => (part.hidden = !shown.includes(part)));

// `coming` is a promise of Python's answer. `onKept` is called once the file has been shared or saved.
export async function offer(coming, name, onKept) {
  if (!dialog.open) dialog.showModal();
  title.textContent = say("phone.preparing");
  showOnly(bar);
  const { status, headers, body } = await coming;
  if (status !== 200) return showOnly(problem);
  name = headers["Content-Disposition"]?.match(/filename="?([^";]+)/)?.[1] ?? name;
  const files = [new File([body], name, { type: headers["Content-Type"].split(";")[0] })];
  function kept() {
    dialog.close();
    onKept();
  }
  URL.revokeObjectURL(save.href);
  Object.assign(save, { href: URL.createObjectURL(files[0]), download: name, onclick: kept });
  share.onclick = () => navigator.share({ files }).then(kept, (error) => error.name === "NotAllowedError" && save.click());
  title.textContent = name;
  showOnly(save, navigator.canShare?.({ files }) && share);
}
