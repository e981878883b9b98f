// Edits a player's work. The server's `sheet` says what can be marked where, so no kind is named here.
//
// The work has an entry {value, notes, ruled_out} under the key of each spot that is marked. A sheet has layers of
// three sorts: numbers, which are typed; a few values, through which a tap goes; and pieces, which are drawn.

import { button, capitalised, drawing, html, put } from "./dom.js";
import { Grid } from "./grid.js";
import { rectangleOf } from "./rooms.js";

const RESERVE = 300;

/** The work with some fields of some entries changed. An entry that holds nothing is dropped. */
export function changed(work, changes) {
  const result = { ...work };
  for (const [key, change] of changes) {
    const fields = Object.entries({ ...result[key], ...change });
    const kept = fields.filter(([, value]) => value != null && !(Array.isArray(value) && value.length === 0));
    if (kept.length > 0) result[key] = Object.fromEntries(kept);
    else delete result[key];
  }
  return result;
}

export class MarkEditor {
  #layers;
  #workOf;
  #change;
  #complain;
  #isFresh = true; // whether a digit starts a new number, or goes on with one
  #pencil = button("Pencil", () => this.#togglePencil(), { "aria-pressed": "false" });
  #keypad = html("div", { class: "keypad", role: "group", "aria-label": "Marks" });
  #keysFor = null;

  /** `change` is given each new work, and `complain` the words for a stroke that means nothing. */
  constructor({ layers, node_shift: nodeShift }, workOf, change, complain, leaving) {
    [this.#layers, this.#workOf, this.#change, this.#complain] = [layers, workOf, change, complain];
    for (const layer of layers) for (const target of layer.targets) target.layer = layer;
    const handlers = {
      select: () => {
        this.#isFresh = true;
        this.refresh();
      },
      tap: (target, how) => this.#tap(target, how),
      key: (target, key) => this.#key(target, key),
      stroke: layers.some(({ sort }) => sort !== "numbers") && ((nodes, how) => this.#stroke(nodes, how)),
    };
    this.grid = new Grid("The grid. The arrow keys move over it.", handlers, RESERVE, leaving);
    this.grid.setTargets(
      layers.flatMap(({ targets }) => targets),
      nodeShift,
    );
    this.controls = this.#keypad;
    this.refresh();
  }

  get help() {
    const has = (sort) => this.#layers.some((layer) => layer.sort === sort);
    return [
      has("numbers") && "Tap a cell, and type its number or press a key below the grid. Delete removes it.",
      has("numbers") && "Pencil, or Space, turns pencil marks on and off. They are your notes, and are never checked.",
      has("values") && "Tap for the next mark, or drag to make several.",
      this.#layers.some((layer) => layer.has_empty) && "A right click, or X, marks that a place stays empty.",
      has("pieces") && this.#layers.find(({ sort }) => sort === "pieces").help,
      has("pieces") && "Tap a piece to take it away.",
      `The arrow keys move${has("numbers") ? "" : ", Space taps, and Shift with the arrow keys drags"}.`,
      "Two fingers move a large grid.",
      "Ctrl+Z undoes, and Ctrl+Y redoes.",
    ];
  }

  /** Shows the keys for the chosen place. */
  refresh() {
    const target = this.grid.target;
    const layer = target?.layer ?? this.#keysFor ?? this.#layers[0];
    if (layer !== this.#keysFor) put(this.#keypad, this.#keys(layer));
    this.#keysFor = layer;
    const mark = layer.values.find(({ value }) => value === this.#valueAt(target))?.words ?? this.#valueAt(target);
    this.grid.announce(target ? `${target.name}: ${mark ?? "no mark"}` : "");
  }

  /** If there are more numbers than keys, a key types its digit, so that a second can follow. */
  #keys({ sort, values, most }) {
    const hasMore = sort === "numbers" && most > values.length;
    const press = (value) => () => {
      const { target } = this.grid;
      if (target && hasMore && value !== null && value < 10) this.#type(target, `${value}`);
      else if (target) this.#enter(target, value);
      this.grid.focus();
    };
    const keys = values.map(({ value, symbol, words, picture }) => {
      const name = sort === "numbers" ? symbol : capitalised(words.replace(/^(is|has) /, ""));
      return button(picture ? drawing(picture) : name, press(value), { "aria-label": name, title: name });
    });
    if (hasMore) keys.push(button("0", press(0)));
    return sort !== "pieces" && [keys, button("Erase", press(null)), sort === "numbers" && this.#pencil];
  }

  get #isPencil() {
    return this.#pencil.getAttribute("aria-pressed") === "true";
  }

  #togglePencil() {
    this.#pencil.setAttribute("aria-pressed", !this.#isPencil);
    this.grid.focus();
  }

  #valueAt(target) {
    return this.#workOf()[target?.key]?.value ?? null;
  }

  #write(targets, value) {
    this.#change(
      changed(
        this.#workOf(),
        targets.map(({ key }) => [key, { value }]),
      ),
    );
  }

  /** Writes a value, or a pencil mark. The same again removes it. Null erases the value, or else the pencil marks. */
  #enter(target, value) {
    const { value: written, notes = [] } = this.#workOf()[target.key] ?? {};
    const edit = (change) => this.#change(changed(this.#workOf(), [[target.key, change]]));
    if (value === null) edit(written == null ? { notes: null, ruled_out: null } : { value });
    else if (!this.#isPencil) edit({ value: value === written ? null : value });
    else
      edit({ value: null, notes: notes.includes(value) ? notes.filter((note) => note !== value) : [...notes, value] });
  }

  /** After no mark come the layer's values. A secondary tap gives only the value that says "empty". */
  #next(target, secondary) {
    const values = target.layer.values.map(({ value }) => value);
    const cycle = [null, ...(secondary ? values.slice(-1) : values)];
    return cycle[(Math.max(cycle.indexOf(this.#valueAt(target)), 0) + 1) % cycle.length];
  }

  #tap(target, { secondary }) {
    if (target.layer.sort === "values") this.#write([target], this.#next(target, secondary));
    else if (target.layer.sort === "pieces") this.#tapPiece(target);
    else if (secondary) this.#enter(target, null);
  }

  #key(target, key) {
    const isTyped = this.#keysFor.sort === "numbers";
    if (isTyped && key === " ") this.#togglePencil();
    else if (!target) return false;
    else if (key === "Delete" || key === "Backspace") {
      if (target.layer.sort === "pieces") this.#place(target.layer, [], [target.at]);
      else this.#enter(target, null);
    } else if (isTyped) return this.#type(target, key);
    else if (key === " " || key === "Enter") this.#tap(target, {});
    else if (key.toLowerCase() === "x") this.#tap(target, { secondary: true });
    else return false;
    return true;
  }

  #type(target, key) {
    const { values, most } = target.layer;
    const isDigit = /^[0-9]$/.test(key);
    const longer = Number(`${this.#valueAt(target)}${key}`);
    const named = values.find(({ symbol }) => symbol.toLowerCase() === key.toLowerCase());
    if (isDigit && !this.#isFresh && !this.#isPencil && longer <= most) this.#write([target], longer);
    else if (named && !this.#isPencil) this.#write([target], named.value);
    else if (named) this.#enter(target, named.value);
    else return false;
    this.#isFresh = false;
    return true;
  }

  /** A stroke draws lines if the sheet has any, and otherwise pieces or the marks of cells. */
  #stroke(nodes, { secondary }) {
    const layer =
      this.#layers.find(({ targets }) => targets[0]?.ends) ?? this.#layers.find(({ sort }) => sort !== "numbers");
    if (layer.sort === "pieces") return this.#drawPiece(layer, nodes);
    layer.byPlace ??= new Map(layer.targets.map((target) => [(target.ends ?? target.at).join(), target]));
    const isLines = Boolean(layer.targets[0]?.ends);
    const ends = new Set(layer.targets.flatMap((target) => (target.ends ?? []).map(String)));
    const stops = nodes.filter((node) => ends.has(String(node))); // a bridge passes over the cells between its ends
    const edges = stops.slice(1).map((stop, k) => [stops[k], stop].sort((a, b) => a[0] - b[0] || a[1] - b[1]));
    const targets = (isLines ? edges : nodes).map((place) => layer.byPlace.get(place.join())).filter(Boolean);
    if (targets.length === 0) return;
    const next = this.#next(targets[0], secondary);
    const isEmptyNext = next === layer.values.at(-1).value && layer.has_empty;
    this.#write(targets, isLines && isEmptyNext && !secondary ? null : next); // drawing over a line rubs it out
  }

  #used(layer) {
    return layer.pieces.filter((piece) => this.#valueAt(piece) === 1);
  }

  /** Puts down some pieces, and takes away those that were on their cells or on the `cleared` ones. */
  #place(layer, pieces, cleared = []) {
    const cells = new Set([...cleared, ...pieces.flatMap((piece) => piece.cells)].map(String));
    const gone = this.#used(layer).filter((piece) => piece.cells.some((cell) => cells.has(String(cell))));
    const changes = [...gone.map(({ key }) => [key, { value: null }]), ...pieces.map(({ key }) => [key, { value: 1 }])];
    this.#change(changed(this.#workOf(), changes));
  }

  #tapPiece({ layer, at }) {
    const isCovered = this.#used(layer).some(({ cells }) => cells.map(String).includes(String(at)));
    if (isCovered) this.#place(layer, [], [at]);
    else this.#drawPiece(layer, [at]);
  }

  /** The piece with just these cells, or with the rectangle between the ends; or else those that a clue gathers. */
  #drawPiece(layer, nodes) {
    const spelt = (cells) => [...new Set(cells.map(String))].sort().join(" ");
    const shapes = [spelt(nodes), spelt(rectangleOf(nodes))];
    const whole = shapes.map((shape) => layer.pieces.find(({ cells }) => spelt(cells) === shape)).find(Boolean);
    const drawn = new Set(nodes.map(String));
    const gathered = layer.pieces.filter(({ cells, clue }) => {
      return clue?.map(String).includes(String(nodes[0])) && cells.some((cell) => drawn.has(String(cell)));
    });
    const pieces = layer.gathers ? gathered : whole ? [whole] : [];
    if (pieces.length > 0) this.#place(layer, pieces);
    else this.#complain(nodes.length > 1 ? `Nothing fits there. ${layer.help}` : layer.help);
  }
}
