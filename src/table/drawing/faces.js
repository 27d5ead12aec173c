// Each seat has a face of its own shape and colour, so that partners can be told apart too.

import { shape } from "./tiles.js";

const FACES = [
  { colour: "#ffb454", outline: "M12 1a11 11 0 100 22 11 11 0 000-22z" },
  { colour: "#6fe0b0", outline: "M6 2h12a4 4 0 014 4v12a4 4 0 01-4 4H6a4 4 0 01-4-4V6a4 4 0 014-4z" },
  { colour: "#f7a6dc", outline: "M12 0l11 6v12l-11 6-11-6V6z" },
  { colour: "#e4ecff", outline: "M2 1l6 4h8l6-4v13a10 9 0 01-20 0z" },
];

/** @param {number} seat */
export function drawFace(seat) {
  const { colour, outline } = FACES[seat];
  const face = shape("svg", { class: "portrait", viewBox: "0 0 24 24", "aria-hidden": "true" });
  face.append(shape("path", { d: outline, fill: colour }), shape("path", { class: "features", d: "M8.5 10v1M15.5 10v1M8 15a5 5 0 008 0" }));
  return face;
}
