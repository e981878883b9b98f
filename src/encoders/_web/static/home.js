// The first screen: a form for any puzzle, and the gallery of kinds.

import { linkTo } from "./address.js";
import { capitalised, drawing, html, put, titleOf } from "./dom.js";
import { intake } from "./intake.js";
import { Task } from "./task.js";

function card(kind, frame) {
  const link = (mode, attributes, ...children) => {
    return html("a", { ...linkTo(() => ({ mode, puzzle: { kind: kind.name } })), ...attributes }, children);
  };
  const modes = kind.modes.map((mode) => {
    return link(mode, { class: "button", "aria-label": `${capitalised(mode)} ${kind.name}` }, capitalised(mode));
  });
  return html(
    "li",
    { class: "card" },
    link("solve", { tabindex: -1, "aria-hidden": "true" }, frame),
    html("h3", {}, titleOf(kind)),
    html("p", {}, kind.rules),
    html("div", { class: "row" }, modes),
  );
}

export function showHome(screen, catalogue, fault, leaving) {
  document.title = "dlx";
  const [task, frames, families] = [new Task(leaving), new Map(), new Map()];
  for (const kind of catalogue.kinds) {
    frames.set(kind.name, html("div", { class: "thumbnail" }, kind.is_problem && html("pre", {}, kind.example)));
    families.set(kind.family, [...(families.get(kind.family) ?? []), card(kind, frames.get(kind.name))]);
  }
  const sections = [...families].map(([title, cards]) => {
    return html("section", {}, html("h2", {}, title), html("ul", { class: "cards" }, cards));
  });
  put(
    screen,
    html("header", {}, html("h1", { class: "brand" }, "dlx"), html("p", {}, "Solve, set and play puzzles.")),
    html(
      "main",
      { class: "home" },
      fault && html("p", { class: "error", role: "alert" }, capitalised(fault)),
      html("section", { class: "sheet", "aria-label": "Open a puzzle" }, intake(catalogue, null, "solve", leaving)),
      sections,
      task.element,
    ),
  );
  task.run("gallery", {}, ({ name, picture }) => picture && put(frames.get(name), drawing(picture)));
}
