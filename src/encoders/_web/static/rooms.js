// Changes the rooms of a draft. They are a table with a label for each cell, or null for a cell that is in none.

export function rectangleOf(cells) {
  const [rows, cols] = [0, 1].map((axis) => [cells[0][axis], cells.at(-1)[axis]].sort((a, b) => a - b));
  const between = ([low, high]) => Array.from({ length: high - low + 1 }, (_, k) => low + k);
  return between(rows).flatMap((r) => between(cols).map((c) => [r, c]));
}

/** The table with labels from 0, in which each connected part of a `touched` room is a room of its own. */
function relabelled(rooms, touched) {
  const fresh = rooms.map((row) => row.map(() => null));
  const whole = new Map();
  let count = 0;
  rooms.forEach((row, top) => {
    row.forEach((label, left) => {
      if (label === null || fresh[top][left] !== null) return;
      if (!whole.has(label) || touched.has(label)) whole.set(label, count++);
      const part = [[top, left]];
      fresh[top][left] = whole.get(label);
      for (const [r, c] of part) {
        for (const [y, x] of [
          [r - 1, c],
          [r + 1, c],
          [r, c - 1],
          [r, c + 1],
        ]) {
          if (rooms[y]?.[x] !== label || fresh[y][x] !== null) continue;
          fresh[y][x] = whole.get(label);
          part.push([y, x]);
        }
      }
    });
  });
  return fresh;
}

export const cellOf = (key) => key.split(",").map(Number);

/** The key under which the room of a cell has its clue, or would have it. Null if the cell is in no room. */
export function clueKey(draft, [r, c]) {
  const label = draft.rooms[r]?.[c] ?? null;
  if (label === null) return null;
  const isInRoom = ([y, x]) => draft.rooms[y][x] === label;
  const top = draft.rooms.findIndex((row) => row.includes(label));
  const first = `${top},${draft.rooms[top].indexOf(label)}`;
  return Object.keys(draft.clues.room ?? {}).find((key) => isInRoom(cellOf(key))) ?? first;
}

/**
 * The draft with these cells in a "new" room, in the room of the first ("grow"), or in none ("remove").
 * A new room that is drawn over one clue takes it. Any other clue stays with what is left of its room, if anything is.
 */
export function withRoom(draft, cells, action) {
  const rooms = draft.rooms.map((row) => [...row]);
  const [top, left] = cells[0];
  const label = action === "remove" ? null : action === "grow" ? (rooms[top][left] ?? "new") : "new";
  const touched = new Set(cells.map(([r, c]) => rooms[r][c]));
  for (const [r, c] of cells) rooms[r][c] = label;
  const drawn = new Set(cells.map(String));
  const earlier = Object.entries(draft.clues.room ?? {});
  const covered = earlier.filter(([key]) => drawn.has(key));
  const clues = label === "new" && covered.length === 1 ? Object.fromEntries(covered) : {};
  for (const [key, text] of earlier.filter(([key]) => !(key in clues))) {
    const [r, c] = cellOf(key);
    const own = draft.rooms[r][c];
    const y = rooms.findIndex((row) => row.includes(own));
    if (own === null || y < 0) continue;
    clues[rooms[r][c] === own ? key : `${y},${rooms[y].indexOf(own)}`] = text;
  }
  return { ...draft, rooms: relabelled(rooms, touched), clues: { ...draft.clues, room: clues } };
}
