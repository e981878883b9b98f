// Shows a picture at a size that fits the window, but never so small that it cannot be read. It scrolls instead.

import { button, drawing, html, put } from "./dom.js";

const [LEAST_SCALE, MOST_SCALE] = [0.56, 1.9]; // before zooming. A cell is 32 units wide.
const [ZOOM_STEP, MOST_STEPS] = [1.25, 5];

/** The pixels that a picture needs if it is not to scroll. */
export function leastWidth(picture) {
  return Math.ceil(picture.width * LEAST_SCALE) + 2;
}

export class View {
  picture = null;
  #art = html("div", { class: "art" });
  frame = html("div", { class: "frame" }, this.#art);
  #steps = 0;
  #reserve;

  /** `reserve` is the height, in pixels, that the rest of the screen needs. */
  constructor(label, reserve, leaving) {
    this.#reserve = reserve;
    this.element = html("div", { class: "view", role: "img", "aria-label": label, tabindex: 0 }, this.frame);
    addEventListener("resize", () => this.#fit(), { signal: leaving });
  }

  show(picture) {
    this.picture = picture;
    put(this.#art, drawing(picture));
    this.#fit();
  }

  zoom(steps) {
    this.#steps = Math.max(-MOST_STEPS, Math.min(this.#steps + steps, MOST_STEPS));
    this.#fit();
  }

  #fit() {
    if (!this.picture || !this.element.isConnected) return;
    const { width, height } = this.picture;
    const room = this.element.parentElement.clientWidth - 2;
    const fitting = Math.min(room / width, Math.max(innerHeight - this.#reserve, 320) / height, MOST_SCALE);
    const scale = Math.max(fitting, LEAST_SCALE) * ZOOM_STEP ** this.#steps;
    this.frame.style.width = `${Math.floor(width * scale)}px`;
    this.frame.style.aspectRatio = `${width} / ${height}`;
  }
}

export function zoomButtons(viewsOf) {
  const zoom = (steps) => () => {
    for (const view of viewsOf()) view.zoom(steps);
  };
  return [button("−", zoom(-1), { "aria-label": "Zoom out" }), button("+", zoom(1), { "aria-label": "Zoom in" })];
}
