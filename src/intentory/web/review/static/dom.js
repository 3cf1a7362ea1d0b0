// Building elements. Strings only ever become text nodes, so a query is never markup.

export const $ = (selector) => document.querySelector(selector);

/** h("li.option", {title: "…"}, "text", child): false, null and empty children are left out. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.assign(element.style, value);
    else if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, one, several = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : several}`;
export const percent = (share) =>
  share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
/** Of a cluster or an intent, with the 95% interval. Nothing where the log has no outcomes. */
export function failures({ failed, failure_rate: rate, failure_low: low, failure_high: high }) {
  const whole = (part) => Math.round(100 * part);
  return (
    rate !== null && `${number(failed)} failed: ${whole(rate)}% (${whole(low)}-${whole(high)}%)`
  );
}
export const dot = (status) => h(`span.dot.${status}`);
export const meter = (share) =>
  h("div.meter", {}, h("div", { style: { width: `${100 * share}%` } }));

export const button = (label, onclick, classes = "") =>
  h(`button${classes}`, { type: "button", onclick }, label);
export const failIn = (selector) => (error) =>
  $(selector).replaceChildren(h("span.error", {}, error.message));

/** What was last done, in the bar at the foot of the page. */
export function toast(message) {
  $("#toast").replaceChildren(h("span", { title: message }, message));
}

/** What went wrong stays until the person closes it or decides again. */
export function notice(message) {
  $("#notice span").textContent = message;
  $("#notice").hidden = !message;
}

export function sheet(title, ...body) {
  $("#sheet-title").textContent = title;
  $("#sheet-body").replaceChildren(...body);
  if (!$("#sheet").open) $("#sheet").showModal();
}

export const closeSheet = () => $("#sheet").close();

/** Asks before doing `action`. Enter and Esc both cancel, so that no stray key agrees. */
export function confirming(title, text, label, action) {
  const agree = () => {
    closeSheet();
    action();
  };
  sheet(title, h("p", {}, text), h("p", {}, button(label, agree, ".primary")));
}

export const MAC = /Mac|iP/.test(navigator.platform);
export const ALT = MAC ? "Control+Option" : "Alt";
const KEY_NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowRight: "→", Escape: "Esc" };
export const keyName = (key) => KEY_NAMES[key] ?? (MAC ? key.replace("Alt+", "⌃⌥") : key);
