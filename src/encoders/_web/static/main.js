// Shows the screen that the address names.

import { currentState } from "./address.js";
import { html, put } from "./dom.js";
import { showHome } from "./home.js";
import { showPlay } from "./play.js";
import { showSet } from "./set.js";
import { showSolve } from "./solve.js";
import { Task } from "./task.js";
import { Workspace } from "./workspace.js";

const MODES = { solve: showSolve, set: showSet, play: showPlay };
const screen = document.getElementById("screen");
let catalogue = null; // the kinds, the levels and the limits
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  if (!catalogue) {
    const task = new Task(signal);
    put(screen, html("main", { class: "home" }, task.element));
    const loaded = await task.run("kinds", {});
    if (!loaded) return;
    catalogue = loaded;
  }
  const state = currentState();
  const named = state.puzzle?.kind;
  const kind = catalogue.kinds.find(({ name, also }) => name === named || also.includes(named));
  if (!kind) {
    const fault = named == null ? state.fault : `this server has no kind called ${named}`;
    showHome(screen, catalogue, fault, signal);
    return;
  }
  const mode = kind.modes.includes(state.mode) ? state.mode : "solve";
  const shown = { ...state, mode, puzzle: { ...state.puzzle, kind: kind.name } };
  MODES[mode](new Workspace(screen, catalogue, kind, shown, signal));
}

addEventListener("popstate", show);
document.getElementById("again").addEventListener("click", show);
show();
