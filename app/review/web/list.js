// The list of lines, with its search, and replacing text in many lines at once.

import { editor, save, show } from "./editor.js";
import { book, openLine } from "./page.js";
import { ask } from "./server.js";
import { $, act, remember, say, tab } from "./tab.js";

/** @typedef {import("./server.js").Row} Row */

/** @type {Row[]} */
let rows = [];
let skip = 0;
/** Whether each match is to be replaced, where the user has said. @type {Map<number, boolean>} */
const chosen = new Map();

const sought = () => $("search").value.normalize();
const isReplacing = () =>
  Boolean(sought()) && ($("replacement").value !== "" || "used" in $("replacement").dataset);
// Replacing accepts the line, so a reading that nobody has checked is not chosen by default.
const isChosen = (/** @type {Row} */ row) => chosen.get(row.number) ?? row.has_label;

/** @type {(name: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** @param {string} text */
function withReplacements(text) {
  const marks = () => [element("del", {}, sought()), element("ins", {}, $("replacement").value)];
  return text
    .normalize()
    .split(sought())
    .flatMap((part, i) => (i === 0 ? [part] : [...marks(), part]));
}

/** @type {(row: Row, hasImage: boolean) => HTMLElement} */
function itemOf(row, hasImage) {
  const image = hasImage
    ? [element("img", { alt: "", loading: "lazy", src: `image/${row.number}` })]
    : [];
  const text = isReplacing()
    ? withReplacements(row.text)
    : [row.text || (row.action === "reject" ? "(rejected)" : "")];
  const button = element(
    "button",
    { dir: "auto", onclick: () => act(() => openLine(row.number)) },
    ...image,
    ...text,
  );
  const item = element("li", { className: row.action }, button);
  item.classList.toggle("labelled", row.has_label);
  item.classList.toggle("doubtful", row.doubtful);
  if (row.doubtful && row.has_label) item.title = "The model doubts this label.";
  if (isReplacing()) {
    const box = element("input", {
      type: "checkbox",
      ariaLabel: "Replace in this line",
      checked: isChosen(row),
    });
    box.onchange = () => chosen.set(row.number, !isChosen(row));
    item.prepend(box);
  }
  return item;
}

/** @returns {Promise<{count: number, lines: Row[]}>} */
function search() {
  const filter = $("filter").value;
  if (filter === "page" && !sought())
    return Promise.resolve({ count: book.page?.lines.length ?? 0, lines: book.page?.lines ?? [] });
  if (filter === "near" && !sought()) return ask("search", { around: editor.line?.number ?? 0 });
  const page = filter === "page" ? book.page?.number : null;
  return ask("search", {
    text: sought(),
    matches_case: isReplacing(),
    filter: ["page", "near"].includes(filter) ? "all" : filter,
    page,
    skip,
  });
}

export async function refreshList() {
  const asked = JSON.stringify([$("filter").value, sought(), skip]);
  const { count, lines } = await search();
  if (asked !== JSON.stringify([$("filter").value, sought(), skip])) return;
  rows = lines;
  const hasImages = $("filter").value !== "page" || Boolean(sought());
  // Redrawing what has not changed would take the focus away.
  const state = JSON.stringify([
    hasImages,
    isReplacing() && [sought(), $("replacement").value],
    rows.map((row) => [row.number, row.text, row.action, row.doubtful]),
  ]);
  if ($("rows").dataset.shown !== state)
    $("rows").replaceChildren(...rows.map((row) => itemOf(row, hasImages)));
  $("rows").dataset.shown = state;
  rows.forEach((row, i) => {
    const [item, isCurrent] = [$("rows").children[i], row.number === editor.line?.number];
    if (isCurrent && $("rows").dataset.current !== String(row.number))
      item.scrollIntoView({ block: "center" });
    item.classList.toggle("current", isCurrent);
  });
  $("rows").dataset.current = String(editor.line?.number);
  $("found").textContent =
    count > rows.length
      ? `${skip + 1} to ${skip + rows.length} of ${count} lines`
      : `${count} lines`;
  $("further").hidden = count <= rows.length;
  $("replacement").disabled = !sought();
  $("replace").disabled = !isReplacing();
}

async function replace() {
  /** @type {import("./tab.js").Decided[]} */
  const decided = [];
  try {
    for (const row of rows.filter(isChosen)) {
      const before = await ask(`line/${row.number}`);
      const text = row.text.normalize().split(sought()).join($("replacement").value);
      const after = await save(row.number, { action: "accept", text, version: row.version });
      decided.push({ before, version: after.version, typed: row.text });
      delete tab.drafts[row.number];
      if (row.number === editor.line?.number) show(after);
    }
  } finally {
    if (decided.length > 0) tab.history.push({ decided });
    remember();
  }
  say(decided.length > 0 ? `Replaced in ${decided.length} line(s).` : "Tick some lines first.");
}

export function watchList() {
  const [page, near] = $("filter").options;
  [page.hidden, near.hidden] = [book.count === 0, book.count > 0];
  $("filter").value = book.count > 0 ? "page" : "near";
  const restart = () => {
    skip = 0;
    chosen.clear();
    refreshList().catch(() => {});
  };
  $("filter").onchange = restart;
  $("search").oninput = () => {
    // A search is of the whole book, unless the page is chosen again.
    if ($("replacement").disabled && ["page", "near"].includes($("filter").value))
      $("filter").value = "all";
    if (!sought()) delete $("replacement").dataset.used;
    restart();
  };
  // An empty replacement deletes the matches, so it must have been meant.
  $("replacement").onfocus = $("replacement").oninput = () => {
    $("replacement").dataset.used = "";
    restart();
  };
  $("replace").onclick = () => act(replace);
  $("further").onclick = () => {
    skip = rows.length < 100 ? 0 : skip + 100;
    refreshList().catch(() => {});
  };
}
