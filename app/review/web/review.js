// Shows one line at a time, and sends what is decided of it.

import { mark } from "./marks.js";
import { fillPalette, watchPalette } from "./palette.js";
import { ask, Conflict } from "./server.js";

/** @typedef {import("./server.js").Line} Line */

/** @type {(id: string) => any} */
const $ = (id) => document.getElementById(id);
const KINDS = ["unlabelled", "labelled"];

/**
 * What outlives a reload of this tab. A draft has the version of the decision that it started from.
 * @type {{kind?: string, number?: number, drafts: Record<number, {text: string, version: number}>,
 *   history: {before: Line, version: number, typed: string}[]}}
 */
const tab = JSON.parse(
  sessionStorage.getItem(location.pathname) ?? '{"drafts": {}, "history": []}',
);
/** @type {Line | null} */
let line = null;
let busy = false;
let rightToLeft = false;
/** @type {number | undefined} */
let rounds;

function remember() {
  const kept = {
    ...tab,
    number: line?.number,
    history: tab.history.slice(-200),
  };
  sessionStorage.setItem(location.pathname, JSON.stringify(kept));
}

/** @type {(text: string, bad?: boolean) => void} */
function say(text, bad = false) {
  $("message").textContent = text;
  $("message").classList.toggle("bad", bad);
}

function redraw() {
  if (!line) return;
  const typed = $("text").value;
  const hasRightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
  // As in training: with a right-to-left model, one such letter turns the whole line.
  const turned = rightToLeft && (hasRightToLeft.test(typed) || !typed);
  const direction = turned || /^\P{L}*[\u0590-\u08ff]/u.test(typed) ? "rtl" : "ltr";
  for (const id of ["scan", "text", "marks", "reading"]) $(id).dir = direction;
  $("comparison").classList.toggle("same", mark($("marks"), typed, $("reading"), line));
}

/** @param {Line | null} next */
function show(next) {
  if (next && next.number !== line?.number) {
    // The old picture must not stand above the new text while the new one loads.
    const image = Object.assign(new Image(), {
      id: "image",
      alt: $("image").alt,
      src: `image/${next.number}`,
    });
    $("image").replaceWith(image);
  }
  line = next;
  $("line").hidden = !line;
  $("finished").hidden = Boolean(line);
  for (const id of ["accept", "take", "skip", "reject"]) $(id).disabled = !line;
  remember();
  if (!line) return;
  const origins = {
    accept: "as accepted",
    reject: "rejected",
    clear: line.label ? "its label" : "as read",
  };
  $("file").textContent = line.file;
  const draft = tab.drafts[line.number];
  $("origin").textContent = `· ${line.fault || (draft ? "not saved" : origins[line.action])}`;
  $("text").value = draft?.text ?? (line.text || line.label || line.reading);
  $("text").focus();
  redraw();
}

function edited() {
  if (!line) return;
  const { version } = tab.drafts[line.number] ?? line;
  tab.drafts[line.number] = { text: $("text").value, version };
  $("origin").textContent = "· not saved";
  remember();
  redraw();
}

/** @type {(training: any) => string} */
function describeTraining({ running, error, cer, cer_before, held_out, model }) {
  if (running) return "Training in the background. You can go on.";
  if (error || !model) return error || "Fine-tunes on the labelled and accepted lines.";
  const percent = (/** @type {number} */ fraction) => `${(100 * fraction).toFixed(2)}%`;
  const score = `CER ${percent(cer)} on ${held_out} held-out lines, against ${percent(cer_before)} before.`;
  return `${score}${held_out < 20 ? " So few give a rough figure." : ""} Now reading with ${model}`;
}

/** @type {(decided: {number: number, action: string, text: string}) => HTMLElement} */
function recentItem({ number, action, text }) {
  const button = Object.assign(document.createElement("button"), { dir: "auto" });
  button.textContent = action === "reject" ? "(rejected)" : text;
  button.onclick = () => act(async () => show(await ask(`line/${number}`)));
  const item = document.createElement("li");
  item.append(button);
  return item;
}

/** Everything but the line itself. */
async function refresh() {
  const state = await ask("state");
  rightToLeft = state.right_to_left;
  tab.kind ??= state.open.unlabelled > 0 ? "unlabelled" : "labelled";
  $("data").textContent = state.data;
  for (const kind of KINDS) {
    $(kind).querySelector("b").textContent = state.open[kind].toLocaleString();
    $(kind).ariaPressed = String(kind === tab.kind);
  }
  const unread =
    state.unread > 0 ? `; ${state.unread.toLocaleString()} are still to be ranked` : "";
  $("counts").textContent = `${state.accepted} accepted, ${state.rejected} rejected${unread}`;
  // Redrawing what has not changed would take the focus away.
  const recent = JSON.stringify(state.recent);
  if ($("recent").dataset.shown !== recent)
    $("recent").replaceChildren(...state.recent.map(recentItem));
  $("recent").dataset.shown = recent;
  const training = describeTraining(state.training);
  if ($("training").textContent !== training) $("training").textContent = training;
  $("training").classList.toggle("bad", Boolean(state.training.error) && !state.training.running);
  $("train").disabled = state.training.running;

  const before = rounds;
  rounds = state.training.rounds;
  if (before !== undefined && before !== rounds) await takeNewModel();
}

/** The line on the screen keeps its text, which its reader may be halfway through. */
async function takeNewModel() {
  await loadPalette();
  const fresh = line && (await ask(`line/${line.number}`));
  if (!line || fresh?.number !== line.number) return;
  line = { ...line, reading: fresh.reading, confidence: fresh.confidence };
  redraw();
}

async function loadPalette() {
  const keys = await ask("palette");
  if ($("palette").contains(document.activeElement)) return;
  fillPalette($("palette"), keys);
  $("characters").hidden = keys.length === 0;
}

/**
 * Runs one action at a time. The text is locked meanwhile, so that no key lands in the wrong line.
 * @param {() => Promise<void>} work
 */
async function act(work) {
  if (busy) return;
  busy = $("text").readOnly = true;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), true);
  }
  busy = $("text").readOnly = false;
  await refresh().catch(() => {});
  document.body.ariaBusy = String(busy);
}

async function advance() {
  show(await ask(`next/${tab.kind}`));
}

/**
 * @param {number} number
 * @param {{action: string, text: string, version: number}} decision
 * @returns {Promise<Line>}
 */
async function save(number, decision) {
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

/** @param {string} action */
async function decide(action) {
  if (!line) return;
  const [before, typed] = [line, $("text").value];
  edited();
  const { version } = tab.drafts[before.number];
  line = await save(before.number, { action, text: typed, version });
  tab.history.push({ before, version: line.version, typed });
  delete tab.drafts[before.number];
  remember();
  say(action === "accept" ? "Saved." : "Saved as rejected.");
  await advance();
  // A character that was pasted once need not be found again.
  const keys = $("palette").textContent;
  if ([...typed].some((c) => c >= "\u00a0" && !keys.includes(c))) await loadPalette();
}

async function skip() {
  if (!line) return;
  await ask(`skip/${line.number}`, {});
  tab.history.push({ before: line, version: line.version, typed: $("text").value });
  say("Skipped. It comes again at the end.");
  await advance();
}

async function undo() {
  const last = tab.history.at(-1);
  if (!last)
    return say("Nothing is left to undo in this tab. Open a line under Decided to change it.");
  const { before, version, typed } = last;
  const restored = await save(before.number, {
    action: before.action,
    text: before.text,
    version,
  }).catch((error) => {
    if (line?.number === before.number && line.version !== version) last.version = line.version;
    throw error;
  });
  tab.history.pop();
  // An earlier step on the same line can now be undone too.
  const earlier = tab.history.findLast((step) => step.before.number === before.number);
  if (earlier?.version === before.version) earlier.version = restored.version;
  // An open line gets back what was typed into it. A decided one shows what is saved.
  if (before.action === "clear")
    tab.drafts[before.number] = { text: typed, version: restored.version };
  show(restored);
  say("Undone.");
}

/** Goes through the browser's own editing, so that Ctrl-Z takes it back. @param {string} text */
function insert(text) {
  $("text").focus();
  document.execCommand("insertText", false, text);
}

const ACTIONS = {
  accept: () => act(() => decide("accept")),
  reject: () => act(() => decide("reject")),
  skip: () => act(skip),
  undo: () => act(undo),
  take: () => {
    $("text").select();
    if (line?.reading) insert(line.reading);
  },
  train: () =>
    act(async () => {
      await ask("train", {});
      $("text").focus();
    }),
};

/** @type {(event: KeyboardEvent) => (() => void) | undefined} */
function shortcut({ key, altKey, ctrlKey, metaKey, target }) {
  const inText = target === $("text");
  if (key === "Escape")
    return () => (inText ? $("palette").querySelector("[tabindex='0']") : $("text"))?.focus();
  if (altKey) return { Enter: ACTIONS.reject, ArrowDown: ACTIONS.skip, ArrowUp: ACTIONS.undo }[key];
  if (key === "Enter" && inText) return ctrlKey || metaKey ? ACTIONS.take : ACTIONS.accept;
  return undefined;
}

document.addEventListener("keydown", (event) => {
  // Enter also ends the composing of a character.
  const action = event.isComposing ? undefined : shortcut(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down would accept lines that nobody has read.
  if (!event.repeat) action();
});
for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = action;
for (const kind of KINDS) {
  $(kind).onclick = () =>
    act(() => {
      tab.kind = kind;
      return advance();
    });
}
$("text").addEventListener("input", edited);
watchPalette($("palette"), insert);

await act(async () => {
  await refresh();
  if (tab.number === undefined) await advance();
  else show(await ask(`line/${tab.number}`));
  await loadPalette();
});
setInterval(() => busy || refresh().catch(() => {}), 1000);
