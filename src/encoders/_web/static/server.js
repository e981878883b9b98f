// Asks the server a question, and reads its reply line by line.

const gone = document.getElementById("gone");

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** The lines of a reply. A failure is a line with an `error`. Once `signal` is aborted, no further line comes. */
export async function* ask(question, body, signal) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`api/${question}`, { method: "POST", headers, body: JSON.stringify(body), signal });
    gone.hidden = true;
    const lines = response.ok ? linesOf(response) : [{ error: await response.text() }];
    for await (const line of lines) {
      if (signal.aborted) return;
      yield line;
    }
  } catch {
    if (signal.aborted) return;
    gone.hidden = false;
    yield { error: "the server is not answering" };
  }
}
