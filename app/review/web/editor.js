// Shows one line with its text, and saves what is decided of it.

import { mark } from "./marks.js";
import { ask, Conflict } from "./server.js";
import { $, remember, tab } from "./tab.js";

/** @typedef {import("./server.js").Line} Line */

export const editor = {
  /** @type {Line | null} */
  line: null,
  rightToLeft: false,
};

export function redraw() {
  const { line, rightToLeft } = editor;
  if (!line) return;
  const typed = $("text").value;
  const hasRightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
  // As in training: with a right-to-left model, one such letter turns the whole line.
  const turned = rightToLeft && (hasRightToLeft.test(typed) || !typed);
  const direction = turned || /^\P{L}*[\u0590-\u08ff]/u.test(typed) ? "rtl" : "ltr";
  for (const id of ["scan", "text", "marks", "reading"]) $(id).dir = direction;
  const same = mark($("marks"), typed, $("reading"), line);
  // Against nonsense, every character would be marked.
  if (!line.saves_typing && !line.label) $("marks").textContent = typed;
  $("comparison").classList.toggle("same", same || (!line.saves_typing && !line.label));
}

/** @param {Line | null} line */
export function show(line) {
  if (line && line.number !== editor.line?.number) {
    // The old picture must not stand above the new text while the new one loads.
    const image = Object.assign(new Image(), {
      id: "image",
      alt: $("image").alt,
      src: `image/${line.number}`,
    });
    $("image").replaceWith(image);
  }
  editor.line = line;
  tab.number = line?.number;
  $("line").hidden = !line;
  $("finished").hidden = Boolean(line);
  for (const id of ["accept", "take", "skip", "reject"]) $(id).disabled = !line;
  remember();
  if (!line) return;
  const unlabelled = line.saves_typing
    ? "as read"
    : "left empty, since the model cannot read these lines yet";
  const origins = {
    accept: "as accepted",
    reject: "rejected",
    clear: line.label ? "its label" : unlabelled,
  };
  $("file").textContent = line.file;
  const draft = tab.drafts[line.number];
  $("origin").textContent = `· ${line.fault || (draft ? "not saved" : origins[line.action])}`;
  $("text").value =
    draft?.text ?? (line.text || line.label || (line.saves_typing ? line.reading : ""));
  if (document.activeElement !== $("viewer")) $("text").focus();
  redraw();
}

export function edited() {
  const { line } = editor;
  if (!line) return;
  const { version } = tab.drafts[line.number] ?? line;
  tab.drafts[line.number] = { text: $("text").value, version };
  $("origin").textContent = "· not saved";
  remember();
  redraw();
}

/**
 * @param {number} number
 * @param {{action: string, text: string, version: number}} decision
 * @returns {Promise<Line>}
 */
export async function save(number, decision) {
  try {
    return await ask(`line/${number}`, decision);
  } catch (error) {
    if (error instanceof Conflict) {
      if (number in tab.drafts) tab.drafts[number].version = error.line.version;
      show(error.line);
    }
    throw new Error(`Not saved: ${error instanceof Error ? error.message : error}`);
  }
}

/** Goes through the browser's own editing, so that Ctrl-Z takes it back. @param {string} text */
export function insert(text) {
  $("text").focus();
  document.execCommand("insertText", false, text);
}
