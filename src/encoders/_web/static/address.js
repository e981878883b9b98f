// The page's whole state is in its address: {mode, puzzle: {kind, text, index, flags, draft}, work}.
// `puzzle` and `work` go to the server as they are, and it checks them.
//
// The screens on which one opened puzzle has been shown are several entries of the history. They share a `visit`,
// under which the tab keeps the latest puzzle and work, so that going back to an earlier screen loses no edit.

const LONGEST = 900_000; // characters. Browsers refuse much longer addresses, but keep a state beside each.
const AS_JSON = ["index", "flags", "draft"];

const isEmpty = (value) => !value || (typeof value === "object" && Object.keys(value).length === 0);

export function addressOf({ mode, puzzle, work }) {
  if (!puzzle) return "#";
  const fields = new URLSearchParams({ mode, kind: puzzle.kind });
  if (puzzle.text != null) fields.set("text", puzzle.text);
  for (const name of AS_JSON) if (!isEmpty(puzzle[name])) fields.set(name, JSON.stringify(puzzle[name]));
  if (!isEmpty(work)) fields.set("work", JSON.stringify(work));
  return `#${fields}`;
}

/** The state to show. If the address is damaged, it has only a `fault`. */
export function currentState() {
  const entry = history.state ?? stateInAddress();
  if (!entry.puzzle) return entry;
  const visited = { ...entry, visit: entry.visit ?? crypto.randomUUID() };
  const state = { ...visited, ...latestOf(visited) };
  keep(state);
  return state;
}

/** Each puzzle of a batch has work of its own. */
function keyOf({ visit, puzzle }) {
  return `${visit} ${puzzle.index ?? 0}`;
}

/** A browser may forbid storage. Each entry of the history then has only its own work. */
function latestOf(state) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(state)));
  } catch {
    return null;
  }
}

function stateInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.has("long")) return { fault: "that puzzle was too long for an address; open its file again" };
  if (!fields.has("kind")) return {};
  try {
    const puzzle = { kind: fields.get("kind"), text: fields.get("text") };
    for (const name of AS_JSON) if (fields.has(name)) puzzle[name] = JSON.parse(fields.get(name));
    return { mode: fields.get("mode") ?? "solve", puzzle, work: JSON.parse(fields.get("work") ?? "{}") };
  } catch {
    return { fault: "this address is damaged, and was perhaps cut short" };
  }
}

export function fitsInAddress(state) {
  return addressOf(state).length <= LONGEST;
}

function entryFor(state) {
  return [state, "", fitsInAddress(state) ? addressOf(state) : "#long"];
}

/** Records an edit, and stays on the screen. */
export function keep(state) {
  history.replaceState(...entryFor(state));
  try {
    sessionStorage.removeItem(keyOf(state)); // if there is no room for the new copy, an outdated one must not stay
    sessionStorage.setItem(keyOf(state), JSON.stringify({ puzzle: state.puzzle, work: state.work ?? {} }));
  } catch {
    // The address still has it all.
  }
}

/** Shows another state. Going back returns to the present one. */
export function go(state) {
  history.pushState(...entryFor(state));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** The attributes of a link to a state. `stateOf` is called on use, as the state may have changed by then. */
export function linkTo(stateOf) {
  const refresh = (event) => event.currentTarget.setAttribute("href", entryFor(stateOf())[2]);
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(stateOf());
  };
  return { href: entryFor(stateOf())[2], onclick, onpointerdown: refresh, onfocus: refresh };
}
