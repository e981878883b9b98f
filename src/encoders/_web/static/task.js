// One question at a time to the server, with its progress, a button that stops it, and its error.

import { button, capitalised, html } from "./dom.js";
import { ask } from "./server.js";

const PATIENCE = 0.35; // seconds before progress is shown

const YEAR = 365.25 * 86400;
const UNITS = Object.entries({ years: YEAR, days: 86400, hours: 3600, minutes: 60 });

/** A search for one or two answers may end before it has looked everywhere, so this says "up to". */
function timeLeft(seconds) {
  if (seconds > 300 * YEAR) return "up to centuries left";
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return `up to about ${Math.max(Math.round(seconds / size), 1)} ${unit} left`;
}

function inWords({ seconds, doing, found, done, left }) {
  const share = done ? `about ${Math.floor(100 * Math.min(done, 0.99))}% done` : "";
  const parts = [`${seconds.toFixed(0)} s`, doing, found && `${found} found`, share, left && timeLeft(left)];
  return parts.filter(Boolean).join(" · ");
}

export class Task {
  #leaving;
  #current = new AbortController();
  #words = html("span");
  #bar = html("progress", { "aria-label": "Progress" });
  #busy = html("div", { class: "busy", hidden: true }, this.#bar, this.#words);
  #error = html("p", { class: "error", role: "alert" });

  /** Put `element` beside the control that starts the task. The signal `leaving` ends it with its screen. */
  constructor(leaving) {
    this.#leaving = leaving;
    this.#busy.append(button("Stop", () => this.#current.abort("stopped")));
    this.element = html("div", { class: "task" }, this.#busy, this.#error);
  }

  /** Ends the question that is being asked, and forgets its error. */
  cancel() {
    this.#current.abort();
    this.#busy.hidden = true;
    this.element.removeAttribute("aria-busy");
    this.fail("");
  }

  fail(message) {
    this.#error.textContent = capitalised(message);
  }

  /**
   * Asks a question in place of any earlier one, whose late lines are dropped. `onLine` gets each line, and all that
   * the lines have said so far. The result is the latter, or null if there was an error or no end.
   */
  async run(question, body, onLine = () => {}) {
    this.cancel();
    const own = new AbortController();
    this.#current = own;
    const signal = AbortSignal.any([own.signal, this.#leaving]);
    const reply = {};
    this.element.setAttribute("aria-busy", "true");
    for await (const line of ask(question, body, signal)) {
      if (line.progress) this.#show(line.progress);
      else onLine(line, Object.assign(reply, line));
    }
    if (signal.aborted && signal.reason !== "stopped") return null;
    if (own !== this.#current) return null;
    this.#busy.hidden = true;
    this.element.removeAttribute("aria-busy");
    if (signal.aborted) onLine({ stopped: true }, Object.assign(reply, { stopped: true }));
    this.fail(signal.aborted ? "stopped" : (reply.error ?? ""));
    return signal.aborted || reply.error ? null : reply;
  }

  #show(progress) {
    this.#busy.hidden = progress.seconds < PATIENCE;
    this.#words.textContent = inWords(progress);
    if (progress.done) this.#bar.value = progress.done;
    else this.#bar.removeAttribute("value");
  }
}
