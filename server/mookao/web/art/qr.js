// A link that a phone's camera can read.

import { encode } from "../vendor/uqr-0.1.3.js";
import { path, picture } from "./svg.js";

export function qrCode(link) {
  const { data, size } = encode(link, { ecc: "L", border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1Z` : "")));
  return picture("qr", size, size, path(`M0 0H${size}V${size}H0Z`, "#fff"), path(squares.join(""), "#000"));
}
