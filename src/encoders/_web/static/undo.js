// Undo and redo for a screen's edits, by button and by key.

import { button } from "./dom.js";

export class Undo {
  #past = [];
  #future = [];
  #workspace;
  #onChange;
  #undo = button("Undo", () => this.#move(this.#past, this.#future));
  #redo = button("Redo", () => this.#move(this.#future, this.#past));
  buttons = [this.#undo, this.#redo];

  /** `onChange` is called after every edit, and after it is undone or redone. */
  constructor(workspace, onChange) {
    [this.#workspace, this.#onChange] = [workspace, onChange];
    addEventListener("keydown", (event) => this.#keyDown(event), { signal: workspace.leaving });
    this.#showButtons();
  }

  /** Changes some fields of the state. */
  edit(changes) {
    const before = this.#workspace.state;
    const after = { ...before, ...changes };
    if (Object.keys(changes).every((name) => JSON.stringify(after[name]) === JSON.stringify(before[name]))) return;
    this.#past.push(before);
    this.#future.length = 0;
    this.#show(after);
  }

  #move(from, to) {
    if (from.length === 0) return;
    to.push(this.#workspace.state);
    this.#show(from.pop());
  }

  #show(state) {
    this.#workspace.update(state);
    this.#showButtons();
    this.#onChange();
  }

  /** A button that is `disabled` would lose the focus. */
  #showButtons() {
    this.#undo.setAttribute("aria-disabled", this.#past.length === 0);
    this.#redo.setAttribute("aria-disabled", this.#future.length === 0);
  }

  #keyDown(event) {
    const key = event.key?.toLowerCase();
    const isTyping = event.target.matches?.("textarea, input:is([type=text], [type=number])");
    if (!(event.ctrlKey || event.metaKey) || isTyping || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? this.#redo : this.#undo).click();
  }
}
