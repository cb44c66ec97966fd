// The console works without this file, which adds the keys and a few comforts.
"use strict";

const find = (selector) => document.querySelector(selector);
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

// A key presses whatever on the page names it in `data-key`.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches(TYPING)) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && !event.shiftKey && "enterSubmits" in target.dataset) {
      event.preventDefault();
      target.form.requestSubmit();
    }
    return;
  }
  const control = find(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  // A key that is held down must not decide one case after another.
  if (!control || event.repeat || localStorage.keysOff) return;
  event.preventDefault();
  if (control.matches(TYPING)) control.focus();
  else control.click();
});

// A second press would be refused as a second decision, and hide that the first one worked.
let isSending = false;
addEventListener("submit", (event) => {
  if (!event.target.matches(".decision")) return;
  if (isSending) event.preventDefault();
  isSending = true;
  setTimeout(() => (isSending = false), 3000);
});

const keysOff = find("#keys-off");
if (keysOff) {
  keysOff.checked = Boolean(localStorage.keysOff);
  keysOff.onchange = () => (localStorage.keysOff = keysOff.checked ? "yes" : "");
}

// The demo's address ends in its key.
if (find("#key") && location.hash) {
  find("#key").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}

find("[data-enter-submits]")?.select();

// An empty queue may be left open, to see when something comes.
if (find("[data-reloads]")) {
  setInterval(() => document.activeElement.matches(TYPING) || location.reload(), 30_000);
}

// Each case is a page of its own, and the list should seem to stay where it was.
const list = find(".list .scroll");
if (list) {
  list.scrollTop = Number(sessionStorage.listScroll ?? 0);
  addEventListener("pagehide", () => (sessionStorage.listScroll = list.scrollTop));
  const row = find(".row[aria-current]")?.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  // Not scrollIntoView, which would move where the Tab key starts from.
  if (row && (row.top < frame.top || row.bottom > frame.bottom)) {
    list.scrollTop += row.top - frame.top - (frame.height - row.height) / 2;
  }
}
