// Buttons to commands.
import { focusCluster } from "./cluster-list.js";
import { COMMANDS, keycap } from "./commands.js";
import { $, notice } from "./dom.js";
import { endWord } from "./keyboard.js";
import { store } from "./store.js";

const DOUBLE_TAP = 250; // milliseconds; a finger's taps are not counted as a mouse's clicks are
let last = { time: -Infinity };

/** The second half of a double click would land on what the first brought up, unseen. */
function ignoreSecondClick(event) {
  const { timeStamp: time, clientX: x, clientY: y, detail } = event;
  if (!detail) return; // from the keyboard
  const again = time - last.time < DOUBLE_TAP && Math.hypot(x - last.x, y - last.y) < 8;
  last = { time, x, y };
  if ((again || detail > 1) && event.target.closest("button, [role=option]")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("click", ignoreSecondClick, true);
addEventListener("pointerdown", (event) => {
  endWord();
  store.mouse = event.pointerType === "mouse";
});

for (const button of document.querySelectorAll("[data-command]")) {
  const { keys, run } = COMMANDS[button.dataset.command];
  if (keys.length) button.setAttribute("aria-keyshortcuts", keys[0]);
  if (keys.length && !button.hasAttribute("aria-label") && keys[0] !== "Escape")
    button.append(keycap(keys[0], { "aria-hidden": true }));
  button.onclick = (event) => {
    if (!store.overview) return;
    // After a click, Enter must not press the button again.
    if (event.detail && document.activeElement === button) {
      button.blur();
      if (store.view === "clusters") focusCluster();
    }
    run();
  };
}
$("#name-form").onsubmit = (event) => {
  event.preventDefault();
  COMMANDS.accept.run();
};
$("#notice button").onclick = () => notice("");
for (const dialog of document.querySelectorAll("dialog"))
  dialog.onmousedown = (event) => event.target === dialog && event.detail < 2 && dialog.close();
