// Buttons to commands, and what a slip of the mouse may not do.
import { COMMANDS, keycap } from "./commands.js";
import { $, keyName, notice } from "./dom.js";
import { store } from "./store.js";

const DOUBLE_TAP = 250; // milliseconds; a finger's taps are not counted as a mouse's clicks are
const ACTING = "button, [role=option]";
let last = { time: -Infinity };

/** The second half of a double click would land on what the first brought up, unseen. */
function isSecondClick({ timeStamp, clientX, clientY, detail }) {
  const near = Math.hypot(clientX - last.x, clientY - last.y) < 8;
  return last.acted && near && (detail > 1 || timeStamp - last.time < DOUBLE_TAP);
}

function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

function onMouseDown(event) {
  if (isSecondClick(event)) ignore(event);
  // The cursor stays on the name or the query that a button is about, and Space presses nothing.
  else if (event.target.closest(ACTING)) event.preventDefault();
}

function onClick(event) {
  if (!event.detail) return; // from the keyboard
  if (isSecondClick(event)) return ignore(event);
  const { timeStamp: time, clientX: x, clientY: y, target } = event;
  last = { time, x, y, acted: Boolean(target.closest(ACTING)) };
}

addEventListener("mousedown", onMouseDown, true);
addEventListener("click", onClick, true);

for (const button of document.querySelectorAll("[data-command]")) {
  const { key, run } = COMMANDS[button.dataset.command];
  button.onclick = () => store.overview && run();
  if (!key?.startsWith("Alt")) continue;
  button.setAttribute("aria-keyshortcuts", key);
  if (button.closest("header")) button.title = keyName(key);
  else button.append(keycap(key, { "aria-hidden": true }));
}
$("#name-form").onsubmit = (event) => {
  event.preventDefault();
  COMMANDS.accept.run();
};
$("#notice button").onclick = () => notice("");
for (const dialog of document.querySelectorAll("dialog"))
  dialog.onmousedown = (event) => event.target === dialog && dialog.close();
