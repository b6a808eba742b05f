// The lines of a page over its scan, and the changes to them by mouse or keys.

import { editor, show } from "./editor.js";
import { ask } from "./server.js";
import { $, act, remember, say, tab } from "./tab.js";
import * as viewer from "./viewer.js";

/** @typedef {import("./server.js").Point} Point */
/** @typedef {import("./server.js").Row} Row */

export const book = {
  /** @type {{number: number, width: number, height: number, complete: boolean, steps: number, lines: Row[]} | null} */
  page: null,
  count: 0,
};

/** Where the keys act. It follows the mouse too. @type {Point} */
let pen = [0, 0];
/** Where a stroke of the pen began. @type {Point | null} */
let anchor = null;
/** @type {{handle?: string, line?: number, moved: number} | null} */
let drag = null;
/** @type {number | undefined} */
let revealed;

/** @type {(name: string, values: Record<string, string | number>) => Element} */
const shape = (name, values) =>
  viewer.withAttributes(document.createElementNS("http://www.w3.org/2000/svg", name), values);

const currentRow = () => book.page?.lines.find((row) => row.number === editor.line?.number);

/** The line so many places after the current one, on its page. @param {number} places */
export function neighbour(places) {
  const lines = book.page?.lines ?? [];
  const row = currentRow();
  return row ? lines[lines.indexOf(row) + places] : lines[0];
}

/** @type {(row: Row) => Point[]} */
const cornersOf = ({ outline = [] }) =>
  outline.flatMap((x, i) => (i % 2 ? [] : [/** @type {Point} */ ([x, outline[i + 1]])]));

/** The middles of a line's top and foot, and its two ends. @type {(row?: Row) => Record<string, Point>} */
function handlesOf(row) {
  if (!row?.ends) return {};
  const [start, end] = row.ends;
  const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
  const down = [(start[1] - end[1]) / length, (end[0] - start[0]) / length];
  const depths = cornersOf(row).map(
    ([x, y]) => (x - start[0]) * down[0] + (y - start[1]) * down[1],
  );
  /** @type {(depth: number) => Point} */
  const middle = (depth) => [
    (start[0] + end[0]) / 2 + depth * down[0],
    (start[1] + end[1]) / 2 + depth * down[1],
  ];
  return { start, end, top: middle(Math.min(...depths)), foot: middle(Math.max(...depths)) };
}

function redrawPen() {
  const [[x, y], size] = [pen, 8 * viewer.pixel()];
  const stroke = anchor ? `M${anchor}L${pen}` : "";
  $("pen").setAttribute("d", `M${x - size} ${y}h${2 * size}M${x} ${y - size}v${2 * size}${stroke}`);
}

function redrawHandles() {
  const circles = Object.entries(handlesOf(currentRow())).map(([handle, [cx, cy]]) =>
    shape("circle", {
      cx,
      cy,
      r: (handle === "top" || handle === "foot" ? 3.5 : 5) * viewer.pixel(),
      "data-handle": handle,
    }),
  );
  $("handles").replaceChildren(...circles);
  redrawPen();
}

function redraw() {
  if (!book.page) return;
  const { number, width, height, complete, lines } = book.page;
  viewer.showScan(number, width, height);
  $("pages").value = String(number);
  $("complete").checked = complete;
  const current = currentRow();
  const state = JSON.stringify([
    number,
    current?.number,
    lines.map((row) => [row.number, row.action]),
  ]);
  if ($("outlines").dataset.shown !== state) {
    $("outlines").replaceChildren(
      ...lines.map((row) =>
        shape("polygon", {
          points: String(row.outline),
          class: `${row.action}${row === current ? " current" : ""}`,
          "data-line": row.number,
        }),
      ),
    );
  }
  $("outlines").dataset.shown = state;
  for (const id of ["split", "join", "delete", "earlier", "later"]) $(id).disabled = !current;
  if (current && current.number !== revealed) {
    viewer.reveal(cornersOf(current));
    const [start, end] = current.ends ?? [pen, pen];
    if (!$("viewer").matches(":hover")) pen = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
  }
  revealed = current?.number;
  redrawHandles();
}

/** Shows the current line's page, with its texts as they are now. */
export async function refreshPage() {
  const number = editor.line?.page ?? book.page?.number ?? (book.count > 0 ? 0 : null);
  if (number === null || drag) return;
  const [shown, before] = [editor.line, book.page];
  const page = await ask(`page/${number}`);
  // An answer may be overtaken by the user.
  if (shown !== editor.line || before !== book.page) return;
  book.page = page;
  redraw();
}

/** From then on, Enter goes down the page. @param {number} [number] */
export async function openLine(number) {
  const line = number === undefined ? null : await ask(`line/${number}`);
  if (line?.page !== null && book.count > 0) tab.kind = "ordered";
  show(line);
}

/** @param {number} number */
export async function openPage(number) {
  if (number < 0 || number >= book.count) return;
  const page = await ask(`page/${number}`);
  book.page = page;
  await openLine(page.lines[0]?.number);
  redraw();
}

/** @type {(number: number, request: object) => Promise<void>} */
export async function changePage(number, request) {
  const before = editor.line;
  const page = await ask(`page/${number}`, request);
  book.page = page;
  const stays = page.lines.some((/** @type {Row} */ row) => row.number === before?.number);
  const line = page.shown ?? (stays ? before?.number : page.lines[0]?.number);
  const shown = line === undefined ? null : await ask(`line/${line}`);
  // What was typed and not yet saved stays with a line that only changed its shape.
  const keepsText =
    "action" in request && ["start", "end", "resize"].includes(String(request.action));
  const draft = keepsText && before && tab.drafts[before.number]?.text;
  if (shown && draft) tab.drafts[shown.number] = { text: draft, version: shown.version };
  show(shown);
  redraw();
}

/** @type {Record<string, string>} */
const DONE = {
  draw: "Drew a line.",
  delete: "Deleted the line.",
  split: "Split the line. Check the text of both parts.",
  join: "Joined the lines.",
  start: "Moved the start. Check that the text still fits.",
  end: "Moved the end. Check that the text still fits.",
  resize: "Changed the height.",
  reorder: "Moved the line in the reading order.",
  complete: "Changed whether the page is complete.",
  find: "Found the lines again.",
};

/** @param {{action: string} & Record<string, unknown>} request */
function change(request) {
  setTool();
  return act(async () => {
    if (!book.page) return;
    await changePage(book.page.number, { line: editor.line?.number, ...request });
    say(DONE[request.action]);
    tab.history.push({ page: book.page.number, steps: book.page.steps });
    remember();
  });
}

/** @param {string} [tool] */
function setTool(tool) {
  anchor = null;
  if (tool) $("viewer").dataset.tool = tool;
  else delete $("viewer").dataset.tool;
  for (const id of ["draw", "split", "join"]) $(id).ariaPressed = String(id === tool);
  redrawPen();
}

/** Moves a handle of the current line to the pen. @param {string} handle */
function moveHandle(handle) {
  if (handle === "start" || handle === "end") return change({ action: handle, to: pen });
  const { top, foot } = handlesOf(currentRow());
  if (!top) return undefined;
  const down = [foot[0] - top[0], foot[1] - top[1]];
  const depth =
    ((pen[0] - top[0]) * down[0] + (pen[1] - top[1]) * down[1]) / Math.hypot(...down) ** 2;
  return change({
    action: "resize",
    above: handle === "top" ? -depth : 0,
    below: handle === "top" ? 0 : depth - 1,
  });
}

/** @type {(across: number, down: number, isFar: boolean) => void} */
function movePen(across, down, isFar) {
  const step = (isFar ? 40 : 4) * viewer.pixel();
  pen = [pen[0] + across * step, pen[1] + down * step];
  viewer.reveal([pen]);
}

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const KEYS = {
  ArrowLeft: ({ shiftKey }) => movePen(-1, 0, shiftKey),
  ArrowRight: ({ shiftKey }) => movePen(1, 0, shiftKey),
  ArrowUp: ({ shiftKey }) => movePen(0, -1, shiftKey),
  ArrowDown: ({ shiftKey }) => movePen(0, 1, shiftKey),
  PageUp: () => act(() => openPage((book.page?.number ?? 0) - 1)),
  PageDown: () => act(() => openPage((book.page?.number ?? 0) + 1)),
  n: () => neighbour(1) && act(() => openLine(neighbour(1).number)),
  p: () => neighbour(-1) && act(() => openLine(neighbour(-1).number)),
  d: () => {
    if (anchor) return change({ action: "draw", from: anchor, to: pen });
    anchor = pen;
    return say("Move to the other end of the baseline, and press D again.");
  },
  s: () => currentRow() && change({ action: "split", at: pen }),
  j: () => currentRow() && neighbour(1) && change({ action: "join", other: neighbour(1).number }),
  c: () => change({ action: "complete", complete: !book.page?.complete }),
  t: () => moveHandle("top"),
  b: () => moveHandle("foot"),
  "[": () => currentRow() && moveHandle("start"),
  "]": () => currentRow() && moveHandle("end"),
  "<": () => currentRow() && change({ action: "reorder", places: -1 }),
  ">": () => currentRow() && change({ action: "reorder", places: 1 }),
  Delete: () => currentRow() && change({ action: "delete" }),
  "+": () => viewer.zoom(1.4, pen),
  "=": () => viewer.zoom(1.4, pen),
  "-": () => viewer.zoom(1 / 1.4, pen),
  0: viewer.showWholePage,
  Enter: () => $("text").focus(),
};

/** @param {KeyboardEvent} event */
function pressed(event) {
  if (event.key === "Escape") setTool();
  // On a keyboard for another script, the keys are known by their places.
  const places = { BracketLeft: "[", BracketRight: "]", Comma: "<", Period: ">" };
  const place =
    /^\p{L}$/u.test(event.key) &&
    !/[a-z]/i.test(event.key) &&
    (places[event.code] ?? event.code.replace("Key", "").toLowerCase());
  const action = KEYS[event.key] ?? KEYS[place || event.key.toLowerCase()];
  const hasModifier =
    (event.altKey || event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!action || hasModifier) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action(event);
}

/** @param {PointerEvent} event */
function pointerDown(event) {
  if (event.button !== 0) return;
  const { handle, line } = /** @type {SVGElement} */ (event.target).dataset;
  pen = viewer.pointOf(event);
  drag = { handle, line: line === undefined ? undefined : Number(line), moved: 0 };
  if (handle) anchor = handlesOf(currentRow())[handle];
  else if ($("viewer").dataset.tool === "draw" || event.shiftKey) anchor = pen;
  $("viewer").setPointerCapture(event.pointerId);
  $("viewer").toggleAttribute("data-dragging", Boolean(anchor));
}

/** @param {PointerEvent} event */
function pointerMove(event) {
  if (drag) drag.moved += Math.hypot(event.movementX, event.movementY);
  if (drag && !anchor) viewer.pan(-event.movementX, -event.movementY);
  pen = viewer.pointOf(event);
  redrawPen();
}

function pointerUp() {
  if (!drag) return undefined;
  const [{ handle, line, moved }, from, { tool }] = [drag, anchor, $("viewer").dataset];
  [drag, anchor] = [null, null];
  $("viewer").removeAttribute("data-dragging");
  if (moved > 3) {
    if (handle) return moveHandle(handle);
    return from && change({ action: "draw", from, to: pen });
  }
  if (tool === "split")
    return change({ action: "split", at: pen, ...(line !== undefined && { line }) });
  if (line === undefined) return undefined;
  return tool === "join" ? change({ action: "join", other: line }) : act(() => openLine(line));
}

export async function watchPages() {
  const names = await ask("pages");
  book.count = names.length;
  for (const id of ["page", "ordered", "exporter"]) $(id).hidden = book.count === 0;
  $("pages").append(
    ...names.map(
      (/** @type {string} */ name, /** @type {number} */ i) => new Option(name, String(i)),
    ),
  );
  $("pages").onchange = () => act(() => openPage(Number($("pages").value)));
  for (const id of ["draw", "split", "join"])
    $(id).onclick = () => setTool($("viewer").dataset.tool === id ? undefined : id);
  for (const [id, key] of Object.entries({
    delete: "Delete",
    earlier: "<",
    later: ">",
    complete: "c",
  }))
    $(id).onclick = KEYS[key];
  $("find").onclick = () => change({ action: "find" });
  Object.assign($("viewer"), {
    onkeydown: pressed,
    // A click leaves the keys where they were, or a typed word would be taken for commands.
    onmousedown: () => false,
    onpointerdown: pointerDown,
    onpointermove: pointerMove,
    onpointerup: pointerUp,
  });
  $("viewer").addEventListener("viewchange", redrawHandles);
  $("viewer").addEventListener(
    "wheel",
    (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as a wheel with Ctrl.
      if (event.ctrlKey)
        viewer.zoom(
          Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150),
          viewer.pointOf(event),
        );
      else viewer.pan(event.deltaX, event.deltaY);
    },
    { passive: false },
  );
  new ResizeObserver(viewer.redrawView).observe($("viewer"));
}
