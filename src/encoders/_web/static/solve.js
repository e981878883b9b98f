// The screen Solve: the answer, whether it is unique, where two answers differ, or the clues that clash.

import { button, html, paragraphs, put } from "./dom.js";
import { Task } from "./task.js";
import { leastWidth, View, zoomButtons } from "./view.js";

const RESERVE = 230;

function figures(contents) {
  const captions = contents.length > 1 ? ["One answer", "Another, marked where they differ"] : [];
  return contents.map((content, k) => html("figure", {}, content, captions[k] && html("figcaption", {}, captions[k])));
}

function listing(lines) {
  const shown = lines.map(([text, differs]) => html(differs ? "mark" : "span", {}, `${text}\n`));
  return html("pre", { class: "listing", tabindex: 0, role: "region", "aria-label": "The chosen options" }, shown);
}

export function showSolve(workspace) {
  const { stage, leaving } = workspace;
  const [counting, count, remarks] = [
    new Task(leaving),
    html("p", { role: "status" }),
    html("div", { role: "status" }),
  ];
  let views = [];

  function showPictures(pictures, verdict) {
    const label = verdict && verdict !== "none" ? "An answer" : "The puzzle";
    views = pictures.map(() => new View(label, RESERVE, leaving));
    stage.style.setProperty("--narrowest", `${Math.max(300, leastWidth(pictures[0]))}px`);
    put(stage, figures(views.map((view) => view.element)));
    for (const [k, view] of views.entries()) view.show(pictures[k]);
  }

  async function countAnswers() {
    put(count);
    const reply = await counting.run("count", { puzzle: workspace.state.puzzle });
    if (reply) put(count, `${reply.count} ${reply.count === "1" ? "answer" : "answers"}`);
  }

  async function showCheapest() {
    put(count);
    const reply = await counting.run("cheapest", { puzzle: workspace.state.puzzle });
    if (!reply?.listings.length) return;
    put(stage, figures(reply.listings.map(listing)));
    put(count, "The answer that is shown is a cheapest one.");
  }

  const cheapest = button("Find the cheapest", showCheapest, { hidden: true });
  const counter = html("div", { class: "row" }, button("Count the answers", countAnswers), cheapest);
  put(workspace.actions, remarks, counter, counting.element, count);
  put(
    workspace.tools,
    !workspace.kind.is_problem &&
      html(
        "div",
        { class: "row" },
        zoomButtons(() => views),
      ),
  );
  workspace.say("working");
  workspace.ask("solve", {}, (line, reply) => {
    if (line.pictures) showPictures(line.pictures, reply.verdict);
    if (line.listings) put(stage, figures(line.listings.map(listing)));
    if (line.about?.has_costs) cheapest.hidden = false;
    if (line.remarks) put(remarks, paragraphs(line.remarks));
  });
}
