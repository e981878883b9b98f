// Edits the clues and rooms of a draft. The server's `editor` says what can be put where, so no kind is named here.

import { button, capitalised, drawing, html, labelled, put, radios } from "./dom.js";
import { Grid } from "./grid.js";
import { cellOf, clueKey, rectangleOf, withRoom } from "./rooms.js";

const RESERVE = 330;
const FEW = 2; // a tap goes through so few clues at once. With more, the first tap only chooses the place.

export class ClueEditor {
  #editor;
  #draftOf;
  #change;
  #tool; // for cells. Clues outside the grid have places of their own, so their tool is always at hand.
  #roomAction = "new";
  #isFresh = true; // whether a key starts a new clue, or goes on with one
  #keypad = html("div", { class: "keypad", role: "group", "aria-label": "Clues" });
  #keysFor = null;
  #input = html("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  #field = labelled("Clue", this.#input);

  /** `change` is given each new draft. */
  constructor(editor, draftOf, change, leaving) {
    [this.#editor, this.#draftOf, this.#change] = [editor, draftOf, change];
    const inside = editor.tools.filter(({ place }) => place !== "outside");
    const canPaint = inside.length === 1 && this.#isTapped(inside[0]) && !inside[0].targets[0]?.text;
    const handlers = {
      select: () => {
        this.#isFresh = true;
        this.refresh();
      },
      tap: (target, how) => this.#tap(target, how),
      key: (target, key) => target && this.#key(target, key),
      stroke: editor.rooms ? (cells) => this.#drawRoom(cells) : canPaint && ((cells, how) => this.#paint(cells, how)),
    };
    this.grid = new Grid("The grid. The arrow keys move over it.", handlers, RESERVE, leaving);
    this.#input.addEventListener("input", () => this.#write([this.grid.target], this.#input.value));
    this.#input.addEventListener("keydown", ({ key }) => key === "Enter" && this.grid.focus());
    const tools = inside.map((tool) => [tool, capitalised(tool.name)]);
    const isTyped = editor.tools.some(({ keys, spellings, targets, has_digits: hasDigits }) => {
      return !targets[0].text && !hasDigits && (spellings.length === 0 || keys.length < spellings.length);
    });
    this.controls = [
      tools.length > 1 && radios("Clue to place", tools, (tool) => this.#use(tool)),
      this.#keypad,
      html("div", { class: "row" }, isTyped && this.#field, editor.rooms && this.#roomControls(editor.rooms)),
    ];
    this.#use(inside[0]);
  }

  get help() {
    const { rooms, tools } = this.#editor;
    return [
      tools.length > 0 && "Tap a place, and type its clue or press a key below the grid. Tap again for the next clue.",
      tools.length > 0 && "A right click or Delete removes a clue.",
      rooms && `Drag over cells to draw a ${rooms.name}. Enter makes one of a single cell.`,
      rooms && `To add cells to a ${rooms.name}, choose Grow, and drag from inside it.`,
      "Two fingers move a large grid.",
      "The arrow keys move, Space taps, and Shift with the arrow keys drags. Ctrl+Z undoes, and Ctrl+Y redoes.",
    ];
  }

  #roomControls({ name, cover }) {
    const actions = [
      ["new", `New ${name}`],
      ["rectangle", "Rectangle"],
      ["grow", `Grow a ${name}`],
    ];
    if (!cover) actions.push(["remove", "Remove"]);
    const alone = () => this.grid.target?.key && this.#drawRoom([cellOf(this.grid.target.key)], "new");
    const choose = (action) => {
      this.#roomAction = action;
    };
    return [radios("Dragging", actions, choose), button(`One-cell ${name}`, alone)];
  }

  #use(tool) {
    this.#tool = tool;
    const used = this.#editor.tools.filter((each) => each === tool || each.place === "outside");
    const targets = used.flatMap((each) => each.targets.map((target) => ({ ...target, tool: each })));
    const cells = this.#draftOf().rooms.flatMap((row, r) => {
      return row.map((_, c) => ({ key: `${r},${c}`, at: [r, c], name: `row ${r + 1}, column ${c + 1}` }));
    });
    this.grid.setTargets(tool ? targets : [...targets, ...cells]);
    this.refresh();
  }

  /** Shows the keys and the clue of the chosen place. */
  refresh() {
    const target = this.grid.target;
    const tool = target?.tool ?? this.#tool ?? this.#editor.tools[0];
    if (!tool) return this.grid.announce(target?.name ?? "");
    if (tool !== this.#keysFor) put(this.#keypad, this.#keys(tool));
    this.#keysFor = tool;
    const text = target?.tool ? this.#textAt(target) : "";
    if (this.#input.value.trim() !== text.trim()) this.#input.value = text;
    this.#input.disabled = !target?.tool;
    this.#input.placeholder = tool.samples.length > 0 ? `as in ${tool.samples.join(" or ")}` : "";
    const where = target?.tool ? `: ${target.name}` : " (tap a place first)";
    this.#field.firstChild.textContent = capitalised(tool.name) + where;
    this.grid.announce(target ? `${target.name}: ${text || "empty"}` : "");
  }

  #keys({ keys, has_digits: hasDigits }) {
    const press = (text) => () => {
      this.#write([this.grid.target], text);
      this.#isFresh = true;
      this.grid.focus();
    };
    const key = ({ text, name, picture }) => {
      return button(picture ? drawing(picture) : name, press(text), { "aria-label": name, title: name });
    };
    const digit = (text) => button(text, () => this.#type(text));
    const all = [...(hasDigits ? [..."1234567890"].map(digit) : []), ...keys.map(key)];
    return [all, all.length > 0 && button("Erase", press(""))];
  }

  #type(digit) {
    if (this.grid.target) this.#key(this.grid.target, digit);
    this.grid.focus();
  }

  #isTapped({ keys, spellings }) {
    return keys.length === spellings.length && keys.length > 0 && keys.length <= FEW;
  }

  #keyOf({ tool, key }, draft) {
    return tool.place === "room" ? clueKey(draft, cellOf(key)) : key;
  }

  #textAt(target) {
    const draft = this.#draftOf();
    const text = draft.clues[target.tool.place]?.[this.#keyOf(target, draft)] ?? "";
    return target.text && text !== target.text ? "" : text; // of the targets in one cell, each has its own clue
  }

  /** A room's clue in a cell that has no room gives it one. */
  #write(targets, text) {
    let draft = this.#draftOf();
    for (const target of targets.filter((each) => each?.tool)) {
      if (this.#keyOf(target, draft) === null && text) draft = withRoom(draft, [cellOf(target.key)], "new");
      const [place, key] = [target.tool.place, this.#keyOf(target, draft)];
      const clues = { ...draft.clues[place], [key]: text };
      if (!text.trim()) delete clues[key];
      draft = { ...draft, clues: { ...draft.clues, [place]: clues } };
    }
    this.#change(draft);
  }

  /** The clue that comes after a place's present one. After the last, it is empty. */
  #next(target) {
    const texts = ["", ...(target.text ? [target.text] : target.tool.keys.map(({ text }) => text))];
    return texts[(texts.indexOf(this.#textAt(target)) + 1) % texts.length];
  }

  #tap(target, { secondary, again }) {
    if (this.#roomAction === "remove" && target.tool?.place !== "outside") return this.#drawRoom([cellOf(target.key)]);
    if (!target.tool) return;
    const isOnKeys = ["", ...target.tool.keys.map(({ text }) => text)].includes(this.#textAt(target));
    if (secondary) this.#textAt(target) && this.#write([target], "");
    else if (target.text || this.#isTapped(target.tool) || (again && isOnKeys))
      this.#write([target], this.#next(target));
  }

  #key(target, key) {
    const text = target.tool ? this.#textAt(target) : "";
    const spellings = target.tool?.spellings ?? [];
    const goesOn = !this.#isFresh && (spellings.length === 0 || spellings.some((each) => each.startsWith(text + key)));
    if (key === "Enter" && this.#editor.rooms) this.#drawRoom([cellOf(target.key)], "new");
    else if (key === "Enter" || (key === " " && !goesOn)) this.#tap(target, { again: true });
    else if (key === "Delete" || key === "Backspace") {
      if (text) this.#write([target], key === "Delete" || this.#isFresh ? "" : text.slice(0, -1));
    } else if (key.length === 1 && target.tool && !target.text) {
      this.#write([target], goesOn ? text + key : key);
      this.#isFresh = false;
    } else return false;
    return true;
  }

  #drawRoom(nodes, action = this.#roomAction) {
    const draft = this.#draftOf();
    const cells = (action === "rectangle" ? rectangleOf(nodes) : nodes).filter(([r, c]) => {
      return draft.rooms[r]?.[c] !== undefined;
    });
    if (cells.length > 0) this.#change(withRoom(draft, cells, action));
  }

  #paint(nodes, { secondary }) {
    const byKey = new Map(this.#tool.targets.map((target) => [target.key, { ...target, tool: this.#tool }]));
    const targets = nodes.map((node) => byKey.get(node.join())).filter(Boolean);
    if (targets.length > 0) this.#write(targets, secondary ? "" : this.#next(targets[0]));
  }
}
