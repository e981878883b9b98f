// The screen Play: the player's marks, with checks, hints, and word of when the puzzle is solved.

import { button, html, paragraphs, put } from "./dom.js";
import { changed, MarkEditor } from "./marks.js";
import { Task } from "./task.js";
import { Undo } from "./undo.js";
import { zoomButtons } from "./view.js";

export async function showPlay(workspace) {
  const workOf = () => workspace.state.work ?? {};
  const sheet = await workspace.ask("sheet");
  if (!sheet) return;
  const change = (work) => undo.edit({ work });
  const marks = new MarkEditor(sheet, workOf, change, (words) => workspace.say("", words), workspace.leaving);
  const undo = new Undo(workspace, refresh);
  const [request, remarks] = [new Task(workspace.leaving), html("div", { role: "status" })];

  function refresh() {
    marks.refresh();
    request.cancel();
    put(remarks);
    workspace.ask("work", { work: workOf() }, (line) => {
      if (line.picture && !remarks.hasChildNodes()) show(line);
    });
  }

  function show(line) {
    workspace.stage.classList.toggle("hinted", line.marks?.length > 0);
    marks.grid.show(line.picture);
  }

  function take(hinted) {
    const add = (work, { key, value, ruled_out: ruledOut }) => {
      const { notes = [], ruled_out: earlier = [] } = work[key] ?? {};
      const crossed = { notes: notes.filter((note) => note !== ruledOut), ruled_out: [...earlier, ruledOut] };
      return changed(work, [[key, ruledOut == null ? { value } : crossed]]);
    };
    change(hinted.reduce(add, workOf()));
    hint.focus();
  }

  const ask = (question) => () => {
    put(remarks);
    request.run(question, { puzzle: workspace.state.puzzle, work: workOf() }, (line) => {
      if (line.picture) show(line);
      const offer = line.marks?.length > 0 && button("Write it in", () => take(line.marks), { class: "primary" });
      if (line.remarks) put(remarks, paragraphs(line.remarks), offer);
      // On a phone, the remarks are out of sight.
      if (line.marks?.length > 0) workspace.say("", line.remarks[0]);
      if (line.is_wrong) workspace.say("", "there is a mistake, which is marked in red");
    });
  };
  const hint = button("Hint", ask("hint"));
  const restart = button("Start again", () => change({}));
  put(workspace.stage, marks.grid.element);
  put(
    workspace.tools,
    marks.controls,
    html(
      "div",
      { class: "row" },
      undo.buttons,
      zoomButtons(() => [marks.grid]),
    ),
  );
  put(
    workspace.actions,
    html("div", { class: "row" }, button("Check", ask("check")), hint, restart),
    request.element,
    remarks,
  );
  workspace.explainControls(marks.help);
  refresh();
}
