// Building elements. Strings only ever become text nodes, so a query is never markup.

export const $ = (selector) => document.querySelector(selector);

/** h("li.option", {title: "…"}, "text", child): false and null children are left out. */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.assign(element.style, value);
    else if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child !== null));
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, one, several = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : several}`;
export const percent = (share) =>
  share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
export const dot = (status) => h(`span.dot.${status}`);
export const meter = (share) =>
  h("div.meter", {}, h("div", { style: { width: `${100 * share}%` } }));

let fading;
export function toast(message, failed = false) {
  $("#toast").textContent = message;
  $("#toast").className = failed ? "shown failed" : "shown";
  clearTimeout(fading);
  fading = setTimeout(() => $("#toast").classList.remove("shown"), failed ? 9000 : 3500);
}

/** Keys that finish a Chinese character are the input method's, not ours. */
export const composing = (event) => event.isComposing || event.keyCode === 229;
