// Building the page. Strings only ever become text nodes, so nobody's name can turn into markup.

/** `h("a", {href, onclick}, "text", child)`. Attributes and children that are null or false are left out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

const drawnFrom = new WeakMap();

/**
 * Refills an element, but only if `data` has changed: a button that is replaced under a finger loses its click.
 * Focus goes back to the child with the same `data-key`.
 */
export function redraw(element, data, build) {
  const signature = JSON.stringify(data);
  if (drawnFrom.get(element) === signature) return;
  drawnFrom.set(element, signature);
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, build());
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const stack = (...children) => h("div", { class: "seat-form" }, children);

export const buttonRow = (...buttons) => h("div", { class: "buttons" }, buttons);

/** This shows only its title, until the visitor unfolds it. */
export const folded = (title, content, attributes = {}) => h("details", attributes, h("summary", {}, title), content);

/** Only screen readers get these words. */
export const spoken = (text) => h("span", { class: "spoken" }, text);

export const range = (length) => Array.from({ length }, (_, index) => index);
