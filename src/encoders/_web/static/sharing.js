// Gives the puzzle as text, as a link to puzz.link, or as a picture.

import { button, capitalised, form, html, labelled, put, select } from "./dom.js";
import { Task } from "./task.js";

const FAVOURITES = ["puzzlink", "grid"];

function save(name, content) {
  const url = URL.createObjectURL(new Blob([content]));
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** A button that copies a text, and says so. */
function copier(label, textOf) {
  const element = button(label, async () => {
    const isCopied = await navigator.clipboard.writeText(textOf()).then(
      () => true,
      () => false,
    );
    element.textContent = isCopied ? "Copied" : "The browser refused";
    setTimeout(() => put(element, label), 1500);
  });
  return element;
}

export class Sharing {
  #workspace;
  #task;
  #texts = html("div");
  #format = null; // the one that was chosen last

  constructor(workspace) {
    this.#workspace = workspace;
    this.#task = new Task(workspace.leaving);
    this.element = html(
      "div",
      {},
      html("p", {}, "This page's address holds the puzzle and your work, so a bookmark keeps both."),
      html(
        "div",
        { class: "row" },
        copier("Copy the address", () => location.href),
      ),
      !workspace.kind.is_problem && [this.#texts, this.#task.element, this.#pictureForm()],
    );
  }

  /** Writes the puzzle anew, if anyone can see it. */
  async refresh() {
    if (this.#workspace.kind.is_problem || !this.element.closest("details").open) return;
    this.#texts.inert = true;
    const reply = await this.#task.run("texts", { puzzle: this.#workspace.state.puzzle }, (line) => {
      if (line.error) put(this.#texts);
    });
    if (reply) this.#showTexts(reply.texts);
  }

  #showTexts(texts) {
    const able = texts.filter(({ text }) => text).map(({ format }) => format);
    const first = this.#format ?? [...FAVOURITES, ...able].find((format) => able.includes(format));
    const formats = select(
      texts.map(({ format }) => [format, format]),
      first,
    );
    const shown = html("div");
    const show = () => put(shown, this.#written(texts[formats.selectedIndex]));
    formats.addEventListener("change", () => {
      this.#format = formats.value;
      show();
    });
    put(this.#texts, texts.length > 0 && [labelled("Format", formats), show()]).inert = false;
  }

  #written({ text, refusal }) {
    if (refusal) return html("p", { class: "error" }, capitalised(refusal));
    const isLink = /^https:\/\/\S+\n$/.test(text);
    return [
      labelled("The puzzle", html("textarea", { rows: 3, readonly: true, wrap: isLink ? "soft" : "off" }, text)),
      html(
        "div",
        { class: "row" },
        copier("Copy", () => (isLink ? text.trim() : text)),
        button("Save the text", () => save(`${this.#workspace.kind.name}.txt`, text)),
        isLink &&
          html("a", { class: "button", href: text.trim(), target: "_blank", rel: "noreferrer" }, "Open the link"),
      ),
    ];
  }

  #pictureForm() {
    const task = new Task(this.#workspace.leaving);
    const type = select(["svg", "png", "pdf"].map((name) => [name, name.toUpperCase()]));
    const answer = html("input", { type: "checkbox" });
    const download = async () => {
      const { kind, state } = this.#workspace;
      const wanted = { puzzle: state.puzzle, type: type.value, answer: answer.checked };
      const reply = await task.run("picture", wanted, ({ about }) => about && this.#workspace.describe(about));
      const name = `${kind.name}${wanted.answer ? "-answer" : ""}.${wanted.type}`;
      if (reply)
        save(
          name,
          Uint8Array.from(atob(reply.data), (character) => character.charCodeAt(0)),
        );
    };
    const row = html("div", { class: "row" }, labelled("Picture", type), html("button", {}, "Save the picture"));
    return form(download, row, labelled("With the answer", answer), task.element);
  }
}
