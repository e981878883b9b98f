// Takes a puzzle that is typed, pasted or dropped, and finds out its kind.

import { go } from "./address.js";
import { button, form, html, labelled, put, select, titleOf } from "./dom.js";
import { Task } from "./task.js";

const WHICH = "The text does not name its kind. These can read it; for another, choose that above.";
const OWN_ADDRESS = /^http:\/\/(?:127\.0\.0\.1|localhost)[:/][^\s#]*(#\S*kind=\S+)$/; // perhaps with another port

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

/**
 * The form, which also takes a file that is dropped anywhere on the page. `start` is the puzzle that it shows at
 * first, if any; its options stay as long as the kind does. The new puzzle opens in `mode`.
 */
export function intake(catalogue, start, mode, leaving) {
  const { kinds, limits } = catalogue;
  const task = new Task(leaving);
  const text = html("textarea", { rows: 4, spellcheck: "false", autocapitalize: "off", wrap: "off" }, start?.text);
  const names = kinds.map((kind) => [kind.name, titleOf(kind)]).sort();
  const chosen = select([["", "Find out from the text"], ...names], start?.kind);
  const file = html("input", { type: "file", hidden: true, onchange: () => file.files[0] && take(file.files[0]) });
  const offers = html("div", { class: "row" });

  async function open(kind) {
    const puzzle = { kind, text: text.value, flags: kind === start?.kind ? start.flags : {} };
    const onLine = (line) => line.about?.batch && go({ mode, puzzle }); // the other puzzles of a batch may be good
    if (await task.run("read", { puzzle }, onLine)) go({ mode, puzzle });
  }

  async function recognise(source) {
    put(offers);
    const onLine = (line) => {
      if (line.text != null) text.value = line.text;
    };
    const reply = await task.run("recognise", { kind: chosen.value || null, ...source }, onLine);
    if (reply?.is_sure) return open(reply.kinds[0]);
    const able = (reply?.kinds ?? []).map((name) => kinds.find((kind) => kind.name === name));
    const choices = able.map((kind) => button(titleOf(kind), () => open(kind.name)));
    put(offers, reply && html("p", {}, WHICH), choices);
  }

  function submit() {
    const [, fragment] = OWN_ADDRESS.exec(text.value.trim()) ?? [];
    if (fragment) location.hash = fragment;
    else if (text.value.length <= limits.characters) recognise({ text: text.value });
    else task.fail(`the page takes at most ${limits.characters.toLocaleString("en")} characters`);
  }

  async function take(dropped) {
    element.closest("details")?.setAttribute("open", "");
    if (dropped.size > 0.7 * limits.bytes)
      return task.fail("this file is too large for the page; use the command line");
    const data = await base64Of(dropped).catch(() => task.fail(`${dropped.name} cannot be read`));
    file.value = "";
    if (data != null) recognise(/\.dlx(\.gz)?$/i.test(dropped.name) ? { data, kind: "dlx" } : { data });
  }

  const withFile = (handle) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    handle?.(event.dataTransfer.files[0]);
  };
  addEventListener("dragover", withFile(), { signal: leaving });
  addEventListener("drop", withFile(take), { signal: leaving });
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit());

  const actions = [html("button", { class: "primary" }, "Open"), button("Choose a file…", () => file.click())];
  const element = form(
    submit,
    labelled("A link, a grid or a DLX file", text, "Paste it here, or drop its file anywhere on the page."),
    html("div", { class: "row" }, labelled("Kind", chosen), actions, file),
    task.element,
    offers,
  );
  return element;
}
