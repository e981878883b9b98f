// What the screens Solve, Set and Play share: the tabs, the stage in the centre, and the panel beside it.

import { fitsInAddress, go, keep, linkTo } from "./address.js";
import { button, capitalised, html, put, titleOf } from "./dom.js";
import { intake } from "./intake.js";
import { newPuzzle, options } from "./making.js";
import { Sharing } from "./sharing.js";
import { Task } from "./task.js";

const VERDICTS = {
  working: "Working…",
  unique: "Exactly one answer",
  several: "More than one answer",
  none: "No answer",
  some: "At least one answer",
  unknown: "Not decided",
  draft: "Not a puzzle yet",
  solved: "Solved. Well done!",
};
const openSections = new Set(["Rules"]); // they stay open from one screen to the next

function section(title, content, onToggle = () => {}) {
  const ontoggle = () => {
    if (element.open) openSections.add(title);
    else openSections.delete(title);
    onToggle();
  };
  const element = html("details", { open: openSections.has(title), ontoggle }, html("summary", {}, title), content);
  return content && element;
}

export class Workspace {
  /** A screen puts its pictures on the `stage`, its controls in `tools` below that, and its questions in `actions`. */
  stage = html("div", { class: "stage" });
  tools = html("div", { class: "tools" });
  actions = html("section", { class: "actions", "aria-label": "Questions" });
  #verdict = html("p", { class: "verdict", role: "status" });
  #note = html("p", { class: "note", role: "status" });
  #warnings = html("ul", { class: "warnings" });
  #batch = html("div", { class: "row batch" });
  #rules = html("div");
  #help = html("ul");
  #sharing;
  #intake;

  constructor(screen, catalogue, kind, state, leaving) {
    Object.assign(this, { kind, state, leaving, task: new Task(leaving) });
    this.#sharing = new Sharing(this);
    document.title = `${capitalised(state.mode)} ${kind.name} · dlx`;
    const tabs = kind.modes.map((mode) => {
      const link = linkTo(() => ({ ...this.state, mode }));
      return html("a", { ...link, "aria-current": mode === state.mode && "page" }, capitalised(mode));
    });
    const { puzzle } = state;
    const text = puzzle.draft ? "" : (puzzle.text ?? kind.example);
    this.#intake = intake(catalogue, { ...puzzle, text }, state.mode, leaving);
    const title = html("h1", { tabindex: -1 }, titleOf(kind));
    const home = html("a", { class: "brand", ...linkTo(() => ({})), "aria-label": "dlx: all kinds" }, "dlx");
    const news = html("div", { class: "news" }, this.#verdict, this.#note, this.task.element);
    const panel = [
      this.actions,
      section("Rules", this.#rules),
      section("How to use the grid", state.mode !== "solve" && this.#help),
      section("New puzzle", newPuzzle(this, catalogue)),
      section("Open a text or a file", this.#intake),
      section("Options", options(this)),
      section("Keep and share", this.#sharing.element, () => this.#sharing.refresh()),
    ];
    put(
      screen,
      html("header", {}, home, title, html("nav", { "aria-label": "Screens" }, tabs)),
      html(
        "main",
        { class: `workspace ${state.mode}` },
        html("div", { class: "centre" }, this.#batch, news, this.stage, this.tools, this.#warnings),
        html("aside", {}, panel),
      ),
    );
    title.focus();
    this.describe({ rules: [kind.full_rules] });
  }

  /** Records an edit of the puzzle or of the work. */
  update(state) {
    const isOtherPuzzle = state.puzzle !== this.state.puzzle;
    this.state = state;
    keep(state);
    if (!isOtherPuzzle) return;
    this.#sharing.refresh();
    put(this.#intake.querySelector("textarea")); // the text that it opened with is out of date; typed text stays
  }

  /** Asks the screen's main question about its puzzle, and shows what the reply says of it in general. */
  ask(question, body, onLine) {
    return this.task.run(question, { puzzle: this.state.puzzle, ...body }, (line, reply) => {
      if (line.about) this.describe(line.about);
      if ("verdict" in line) this.say(line.verdict, line.note);
      if ((line.error || line.stopped) && !reply.verdict) this.say(line.stopped ? "unknown" : "");
      onLine?.(line, reply);
    });
  }

  say(verdict, note = "") {
    this.#verdict.dataset.verdict = verdict;
    this.#verdict.textContent = VERDICTS[verdict] ?? "";
    this.#note.textContent = capitalised(note);
  }

  explainControls(sentences) {
    put(
      this.#help,
      sentences.map((sentence) => sentence && html("li", {}, sentence)),
    );
  }

  describe({ rules, warnings = [], batch }) {
    if (rules)
      put(
        this.#rules,
        rules.map((rule) => html("p", {}, rule)),
      );
    const tooLong = fitsInAddress(this.state) ? [] : ["this puzzle is too long for a bookmark, but reloading keeps it"];
    put(
      this.#warnings,
      [...warnings, ...tooLong].map((warning) => html("li", {}, capitalised(warning))),
    );
    if (batch && !this.#batch.hasChildNodes()) this.#showBatch(batch);
  }

  #showBatch({ size, name }) {
    const { mode, visit, puzzle } = this.state;
    const index = puzzle.index ?? 0;
    const step = (label, to) => {
      const leaf = () => go({ mode, visit, puzzle: { ...this.state.puzzle, index: to, draft: null } });
      return button(label, leaf, { disabled: to < 0 || to >= size });
    };
    const words = `Puzzle ${index + 1} of ${size}${name === `${index + 1}` ? "" : ` (${name})`}`;
    put(this.#batch, step("Previous", index - 1), html("span", {}, words), step("Next", index + 1));
  }
}
