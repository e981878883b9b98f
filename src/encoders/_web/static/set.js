// The screen Set: after each edit of the clues, what is forced and whether the puzzle is unique yet.

import { ClueEditor } from "./clues.js";
import { button, html, labelled, paragraphs, put } from "./dom.js";
import { Task } from "./task.js";
import { Undo } from "./undo.js";
import { zoomButtons } from "./view.js";

const BRIEF = 70; // milliseconds. The bare clues are shown only if the forced marks take longer, or they would flicker.

export async function showSet(workspace) {
  workspace.say("working");
  const editor = await workspace.ask("editor");
  if (!editor) return;
  const draftOf = () => workspace.state.puzzle.draft ?? editor.draft;
  const change = (draft) => {
    if (JSON.stringify(draft) === JSON.stringify(draftOf())) return;
    undo.edit({ puzzle: { ...workspace.state.puzzle, draft } });
  };
  if (workspace.state.puzzle.draft) workspace.state.puzzle.draft = editor.draft; // the server has filled in any gaps
  const clues = new ClueEditor(editor, draftOf, change, workspace.leaving);
  const undo = new Undo(workspace, refresh);
  const [request, remarks] = [new Task(workspace.leaving), html("div", { role: "status" })];
  const showsForced = html("input", { type: "checkbox", checked: true, onchange: refresh });
  let waiting;

  function show(picture) {
    clearTimeout(waiting);
    clues.grid.show(picture);
  }

  function refresh() {
    clues.refresh();
    request.cancel();
    put(remarks);
    workspace.ask("forced", {}, (line, reply) => {
      if (line.clues) {
        const giveUpWaiting = () => {
          show(line.clues);
          if (!reply.verdict) workspace.say("working");
        };
        clearTimeout(waiting);
        waiting = setTimeout(giveUpWaiting, showsForced.checked ? BRIEF : 0);
      }
      const isLast = line.picture || line.error || line.verdict === "draft";
      const isShown = line.picture && (showsForced.checked || reply.verdict === "none");
      if (isLast && reply.clues) show(isShown ? line.picture : reply.clues);
      if (line.remarks) put(remarks, paragraphs(line.remarks));
    });
  }

  const ask = (question) => () => {
    put(remarks);
    request.run(question, { puzzle: workspace.state.puzzle }, (line) => {
      if (line.picture) show(line.picture);
      if (line.remarks) put(remarks, paragraphs(line.remarks));
    });
  };
  const questions = [editor.can_thin && button("Redundant clues", ask("redundant")), button("Grade", ask("grade"))];
  put(workspace.stage, clues.grid.element);
  put(
    workspace.tools,
    clues.controls,
    html(
      "div",
      { class: "row" },
      undo.buttons,
      zoomButtons(() => [clues.grid]),
    ),
  );
  put(
    workspace.actions,
    labelled("Show what is forced", showsForced),
    html("div", { class: "row" }, questions),
    request.element,
    remarks,
  );
  workspace.explainControls(clues.help);
  refresh();
}
