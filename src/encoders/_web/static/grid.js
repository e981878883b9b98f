// A picture that can be written on by mouse, touch and keyboard.
//
// A point is [row, column], with the centres of cells at whole numbers. A target is something that can be chosen. It
// has a `name`, and either a point `at` or the two `ends` of an edge. A stroke is a list of neighbouring nodes, which
// are the centres of cells or their corners.

import { html, put, svg } from "./dom.js";
import { View } from "./view.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const REACH = 0.72; // the distance from which a target can be tapped
const NEAR_A_NODE = 0.45;
const AXES = [0, 1];

const same = (a, b) => a[0] === b[0] && a[1] === b[1];
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** The point of a target that is nearest to a point. An edge ends half a cell short of its ends. */
function nearestOn({ at, ends }, point) {
  if (at) return at;
  return AXES.map((axis) => {
    const [low, high] = [ends[0][axis], ends[1][axis]].sort((a, b) => a - b);
    return low === high ? low : clamp(point[axis], low + 0.5, high - 0.5);
  });
}

function distance(target, point) {
  const [r, c] = nearestOn(target, point);
  return Math.hypot(r - point[0], c - point[1]);
}

export class Grid {
  target = null; // the one under the cursor
  #view;
  #handlers;
  #overlay = svg("svg", { class: "overlay", "aria-hidden": "true" });
  #announcer = html("p", { class: "unseen", "aria-live": "polite" });
  #targets = [];
  #bounds = null; // of the cursor, for each axis
  #step = 1; // of the cursor
  #nodeShift = 0;
  #hasLines = false;
  #cursor = null;
  #stroke = null;
  #press = null;

  /**
   * The handlers are `tap(target, {secondary, again})`, `key(target, key)`, which returns whether it used the key,
   * `select(target)` and, if strokes can be drawn, `stroke(nodes, {secondary})`.
   */
  constructor(label, handlers, reserve, leaving) {
    this.#handlers = handlers;
    this.#view = new View(label, reserve, leaving);
    const { element, frame } = this.#view;
    this.element = html("figure", {}, element, this.#announcer);
    element.setAttribute("role", "application");
    element.addEventListener("keydown", (event) => this.#keyDown(event));
    element.addEventListener("keyup", (event) => event.key === "Shift" && this.#finishStroke());
    element.addEventListener("blur", () => this.#dropStroke());
    frame.classList.toggle("drawable", Boolean(handlers.stroke));
    frame.append(this.#overlay);
    frame.addEventListener("pointerdown", (event) => this.#pointerDown(event));
    frame.addEventListener("pointermove", (event) => this.#pointerMove(event));
    frame.addEventListener("pointerup", (event) => this.#pointerUp(event));
    frame.addEventListener("pointercancel", () => this.#dropStroke());
    frame.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** `nodeShift` is -0.5 if strokes go from corner to corner. */
  setTargets(targets, nodeShift = 0) {
    [this.#targets, this.#nodeShift] = [targets, nodeShift];
    this.#hasLines = targets.some(({ ends }) => ends);
    const points = targets.flatMap(({ at, ends }) => ends ?? [at]);
    if (points.length === 0) return;
    const extreme = (choose, axis) => points.reduce((found, point) => choose(found, point[axis]), points[0][axis]);
    this.#bounds = AXES.map((axis) => [extreme(Math.min, axis), extreme(Math.max, axis)]);
    const isWhole = ({ at }) => at && AXES.every((axis) => Number.isInteger(at[axis] - points[0][axis]));
    this.#step = targets.every(isWhole) ? 1 : 0.5;
    if (this.#cursor) this.#moveTo(this.#cursor);
  }

  show(picture) {
    this.#view.show(picture);
    this.#paint();
  }

  zoom(steps) {
    this.#view.zoom(steps);
  }

  focus() {
    this.#view.element.focus({ preventScroll: true });
  }

  announce(words) {
    this.#announcer.textContent = words;
  }

  /** A cell among edges is easier to hit than they are, as they can also be drawn with a stroke. */
  #targetNear(point, reach) {
    let [found, least] = [null, Infinity];
    for (const target of this.#targets) {
      const far = distance(target, point);
      const weighed = target.ends ? 1.6 * far : far;
      if (far <= reach && weighed < least) [found, least] = [target, weighed];
    }
    return found;
  }

  #moveTo(point) {
    this.#cursor = point;
    this.target = this.#targetNear(point, 0);
    this.#handlers.select(this.target);
    this.#paint();
  }

  #nodeNear(point) {
    const shift = this.#nodeShift;
    return AXES.map((axis) => clamp(Math.round(point[axis] - shift) + shift, ...this.#bounds[axis]));
  }

  /** Goes to a node in steps along the grid. In a line, a step back takes the last one away. */
  #extendStroke(node) {
    const stroke = this.#stroke;
    for (let last = stroke.at(-1); !same(last, node); last = stroke.at(-1)) {
      const gaps = AXES.map((axis) => node[axis] - last[axis]);
      const next = Math.abs(gaps[0]) > Math.abs(gaps[1]) ? [Math.sign(gaps[0]), 0] : [0, Math.sign(gaps[1])];
      const reached = AXES.map((axis) => last[axis] + next[axis]);
      if (this.#hasLines && stroke.length > 1 && same(reached, stroke.at(-2))) stroke.pop();
      else stroke.push(reached);
    }
    this.#paint();
  }

  #finishStroke(secondary = false) {
    const stroke = this.#stroke;
    this.#dropStroke();
    if (!(stroke?.length > 1)) return;
    this.#moveTo(stroke.at(-1));
    this.#handlers.stroke(stroke, { secondary });
  }

  #dropStroke() {
    this.#stroke = this.#press = null;
    this.#paint();
  }

  #pointOf(event) {
    const { x, y, side, width } = this.#view.picture;
    const box = this.#view.frame.getBoundingClientRect();
    const scale = width / box.width;
    return [
      ((event.clientY - box.top) * scale - y) / side - 0.5,
      ((event.clientX - box.left) * scale - x) / side - 0.5,
    ];
  }

  #pointerDown(event) {
    if (!event.isPrimary) return this.#dropStroke(); // two fingers move the picture
    if (!this.#view.picture || !this.#bounds || event.button === 1) return;
    this.#view.frame.setPointerCapture(event.pointerId);
    this.#press = { point: this.#pointOf(event), secondary: event.button === 2, wandered: false };
    this.#stroke = this.#handlers.stroke ? [this.#nodeNear(this.#press.point)] : null;
  }

  #pointerMove(event) {
    if (!this.#press || !this.#stroke) return;
    const point = this.#pointOf(event);
    const node = this.#nodeNear(point);
    const isNear = (other) => AXES.every((axis) => Math.abs(point[axis] - other[axis]) < NEAR_A_NODE);
    this.#press.wandered ||= !isNear(this.#press.point); // a shaky tap on an edge is no stroke
    if (this.#press.wandered && isNear(node)) this.#extendStroke(node);
  }

  #pointerUp(event) {
    if (!this.#press) return;
    this.#pointerMove(event);
    const { point, secondary, wandered } = this.#press;
    const isTap = !wandered || this.#stroke.length === 1;
    this.#finishStroke(secondary);
    if (!isTap) return;
    const target = this.#targetNear(point, REACH);
    const isBeside = target?.at && AXES.some((axis) => Math.abs(point[axis] - target.at[axis]) > 0.5);
    if (!target || isBeside) return this.#moveTo(point.map(Math.round)); // so that no key goes to the earlier place
    const again = target === this.target;
    this.#moveTo(nearestOn(target, point).map((value) => Math.round(2 * value) / 2));
    this.target = target;
    this.#handlers.tap(target, { secondary, again });
  }

  #keyDown(event) {
    const isAltGraph = event.getModifierState("AltGraph");
    if (!this.#bounds || event.metaKey || ((event.ctrlKey || event.altKey) && !isAltGraph)) return;
    if (event.key in ARROWS) this.#arrow(ARROWS[event.key], event.shiftKey);
    else if (event.key === "Escape") this.#dropStroke();
    else if (!this.#handlers.key(this.target, event.key)) return;
    event.preventDefault();
  }

  #arrow(direction, draws) {
    const moved = (point, step) => AXES.map((axis) => point[axis] + step * direction[axis]);
    if (!this.#cursor) {
      const [{ at, ends }] = this.#targets;
      this.#moveTo(at ?? nearestOn({ ends }, ends[0]));
    } else if (draws && this.#handlers.stroke) {
      this.#stroke ??= [this.#nodeNear(moved(this.#cursor, -0.1))];
      this.#extendStroke(this.#nodeNear(moved(this.#stroke.at(-1), 1)));
    } else {
      this.#moveTo(moved(this.#cursor, this.#step).map((value, axis) => clamp(value, ...this.#bounds[axis])));
    }
    this.#overlay.firstChild?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Draws the stroke, or else the cursor, in the units of points. */
  #paint() {
    if (!this.#view.picture) return;
    const { x, y, side, width, height } = this.#view.picture;
    this.#overlay.setAttribute("viewBox", `${-x / side - 0.5} ${-y / side - 0.5} ${width / side} ${height / side}`);
    if (this.#stroke?.length > 1) {
      put(this.#overlay, svg("polyline", { points: this.#stroke.map(([r, c]) => `${c},${r}`).join(" ") }));
    } else if (this.#cursor) {
      const [r, c] = this.#cursor;
      const size = this.#step === 1 && Number.isInteger(r) ? 0.86 : 0.62;
      put(this.#overlay, svg("rect", { x: c - size / 2, y: r - size / 2, width: size, height: size, rx: 0.1 }));
    } else {
      put(this.#overlay);
    }
  }
}
