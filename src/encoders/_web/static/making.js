// The forms that start a new puzzle, and that set its kind's options.

import { go } from "./address.js";
import { button, capitalised, form, html, labelled, select } from "./dom.js";
import { Task } from "./task.js";

const lastValues = new Map(); // by kind: the form's values, so that "another one" is one click

export function newPuzzle(workspace, { levels, limits }) {
  const { kind, state, leaving } = workspace;
  const canEdit = kind.modes.includes("set");
  if (!canEdit && !kind.symmetries) return null;
  const task = new Task(leaving);
  const last = lastValues.get(kind.name) ?? { rows: kind.size[0], cols: kind.size[1] };
  const side = (value) => html("input", { type: "number", min: 1, max: limits.side, required: true, value });
  const [rows, cols] = [side(last.rows), side(last.cols)];
  const level = select([["", "any"], ...levels.map((name) => [name, name])], last.level);
  const symmetry = select(
    (kind.symmetries ?? []).map((name) => [name, name]),
    last.symmetry,
  );
  const puzzle = { kind: kind.name, flags: state.puzzle.flags };
  const size = () => ({ rows: rows.valueAsNumber, cols: cols.valueAsNumber });

  async function generate() {
    const wanted = { ...size(), level: level.value || null, symmetry: symmetry.value };
    lastValues.set(kind.name, wanted);
    const reply = await task.run("generate", { puzzle, ...wanted });
    if (reply) go({ mode: state.mode, puzzle: { ...puzzle, text: reply.text } });
  }

  async function startEmpty() {
    lastValues.set(kind.name, { ...last, ...size() });
    const reply = element.reportValidity() && (await task.run("blank", { puzzle, ...size() }));
    if (reply) go({ mode: "set", puzzle: { ...puzzle, draft: reply.draft } });
  }

  const element = form(
    kind.symmetries ? generate : startEmpty,
    html("div", { class: "row" }, labelled("Rows", rows), labelled("Columns", cols)),
    kind.symmetries && html("div", { class: "row" }, labelled("Level", level), labelled("Symmetry", symmetry)),
    html(
      "div",
      { class: "row" },
      kind.symmetries && html("button", { class: "primary" }, "Generate"),
      canEdit && button("Empty grid", startEmpty),
    ),
    task.element,
  );
  return element;
}

function control(flag, given) {
  if (flag.type === "bool") return html("input", { type: "checkbox", checked: given ?? flag.default ?? false });
  return html("input", { type: flag.type === "int" ? "number" : "text", value: given, placeholder: flag.default });
}

/** Undefined if the flag is left at its default. */
function flagValue(flag, input) {
  if (flag.type === "bool") return input.checked === Boolean(flag.default) ? undefined : input.checked;
  if (input.value.trim() === "") return undefined;
  return flag.type === "int" ? input.valueAsNumber : input.value.trim();
}

export function options(workspace) {
  const { kind, leaving } = workspace;
  if (kind.flags.length === 0) return null;
  const task = new Task(leaving);
  const inputs = kind.flags.map((flag) => control(flag, workspace.state.puzzle.flags?.[flag.name]));

  async function apply() {
    const flags = Object.fromEntries(kind.flags.map((flag, k) => [flag.name, flagValue(flag, inputs[k])]));
    const puzzle = { ...workspace.state.puzzle, flags };
    if (await task.run("read", { puzzle })) go({ ...workspace.state, visit: null, puzzle });
  }

  const fields = kind.flags.map(({ name, help }, k) =>
    labelled(capitalised(name.replaceAll("_", " ")), inputs[k], `${help} (--${name.replaceAll("_", "-")})`),
  );
  return form(apply, fields, html("div", { class: "row" }, html("button", {}, "Apply")), task.element);
}
