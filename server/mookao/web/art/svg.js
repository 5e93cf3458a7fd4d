// Short words for SVG shapes. Outlines come from the `.art` rule in base.css.

export const INK = "#3b2a20";
export const WHITE = "#fffdf8";
export const PINK = "#ffb1c1";
export const SUN = "#ffc933";
export const FLAT = { stroke: "none" };

export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** A picture is decoration: whatever holds it carries the words. */
export const picture = (kind, width, height, ...parts) =>
  shape("svg", { class: kind, viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, ...parts);

export const group = (attributes, ...parts) => shape("g", attributes, ...parts);
export const path = (d, fill = "none", more = {}) => shape("path", { d, fill, ...more });
export const oval = (cx, cy, rx, ry, fill, more = {}) => shape("ellipse", { cx, cy, rx, ry, fill, ...more });
export const dot = (cx, cy, r, fill = INK) => oval(cx, cy, r, r, fill, FLAT);
export const label = (x, y, size, text, more = {}) =>
  shape("text", { x, y, "font-size": size, "text-anchor": "middle", ...more }, text);

/** Puts parts that were drawn in a box of 100 into a box of `size`, centred on a point. */
export const placed = (x, y, size, ...parts) =>
  group({ transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})` }, ...parts);

/** Returns the parts, and their mirror image in a box of this width. */
export function mirrored(width, ...parts) {
  const copies = parts.map((part) => part.cloneNode(true));
  return [...parts, group({ transform: `translate(${width} 0) scale(-1 1)` }, copies)];
}

export const eye = (x, y) => [dot(x, y, 4.2), dot(x + 1.3, y - 1.5, 1.4, WHITE)];
