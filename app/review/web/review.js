// Goes from line to line, and ties the parts of the page together.

import { edited, editor, insert, redraw, save, show } from "./editor.js";
import { showJobs, watchJobs } from "./jobs.js";
import { refreshList, watchList } from "./list.js";
import {
  book,
  changePage,
  neighbour,
  openLine,
  openPage,
  refreshPage,
  watchPages,
} from "./page.js";
import { fillPalette, watchPalette } from "./palette.js";
import { ask } from "./server.js";
import { $, act, activity, remember, say, tab } from "./tab.js";

const KINDS = ["unlabelled", "labelled", "doubted", "ordered"];

/** @type {string | undefined} */
let model;

async function refreshState() {
  const state = await ask("state");
  editor.rightToLeft = state.right_to_left;
  tab.kind ??= state.open.unlabelled > 0 || state.open.labelled === 0 ? "unlabelled" : "labelled";
  $("data").textContent = state.data;
  for (const [kind, count] of Object.entries({ ...state.open, doubted: state.doubted }))
    $(kind).querySelector("b").textContent = Number(count).toLocaleString();
  for (const kind of KINDS) $(kind).ariaPressed = String(kind === tab.kind);
  $("doubted").hidden = state.doubted === 0 && tab.kind !== "doubted";
  const unread = state.unread > 0 ? `; ${state.unread.toLocaleString()} are still to be read` : "";
  $("counts").textContent = `${state.accepted} accepted, ${state.rejected} rejected${unread}`;
  showJobs(state.training, state.export);

  const before = model;
  model = state.training.model;
  if (before !== undefined && before !== model) await takeNewModel();
}

/** The line on the screen keeps its text, which its reader may be halfway through. */
async function takeNewModel() {
  await loadPalette();
  const fresh = editor.line && (await ask(`line/${editor.line.number}`));
  if (!editor.line || fresh?.number !== editor.line.number) return;
  const { reading, confidence, saves_typing } = fresh;
  editor.line = { ...editor.line, reading, confidence, saves_typing };
  redraw();
}

async function loadPalette() {
  const keys = await ask("palette");
  if (!$("palette").contains(document.activeElement)) fillPalette($("palette"), keys);
}

async function advance() {
  if (tab.kind !== "ordered") return show(await ask(`next/${tab.kind}`));
  const next = editor.line && neighbour(1);
  if (next) return openLine(next.number);
  const page = (book.page?.number ?? -1) + 1;
  return page < book.count ? openPage(page) : show(null);
}

/** @param {string} action */
async function decide(action) {
  const [before, typed] = [editor.line, $("text").value];
  if (!before) return;
  edited();
  const { version } = tab.drafts[before.number];
  const after = await save(before.number, { action, text: typed, version });
  editor.line = after;
  tab.history.push({ decided: [{ before, version: after.version, typed }] });
  delete tab.drafts[before.number];
  remember();
  say(action === "accept" ? "Saved." : "Saved as rejected.");
  await advance();
  // A character that was pasted once need not be found again.
  const keys = $("palette").textContent;
  if ([...typed].some((c) => c >= "\u00a0" && !keys.includes(c))) await loadPalette();
}

async function skip() {
  const before = editor.line;
  if (!before) return;
  await ask(`skip/${before.number}`, {});
  tab.history.push({ decided: [{ before, version: before.version, typed: $("text").value }] });
  say("Skipped. It comes again at the end.");
  await advance();
}

/** @param {import("./tab.js").Decided} last */
async function undoDecision(last) {
  const { before, version, typed } = last;
  const restored = await save(before.number, {
    action: before.action,
    text: before.text,
    version,
  }).catch((error) => {
    if (editor.line?.number === before.number) last.version = editor.line.version;
    throw error;
  });
  // An earlier step on the same line can now be undone too.
  const steps = tab.history.flatMap((step) => ("decided" in step ? step.decided : []));
  const earlier = steps.findLast((step) => step !== last && step.before.number === before.number);
  if (earlier?.version === before.version) earlier.version = restored.version;
  // An open line gets back what was typed into it. A decided one shows what is saved.
  if (before.action === "clear")
    tab.drafts[before.number] = { text: typed, version: restored.version };
  show(restored);
}

async function undo() {
  const last = tab.history.at(-1);
  if (!last)
    return say("Nothing is left to undo in this tab. Open a line from the list to change it.");
  if ("page" in last) {
    await changePage(last.page, { action: "undo", steps: last.steps });
  } else {
    for (; last.decided.length > 0; last.decided.pop())
      await undoDecision(last.decided[last.decided.length - 1]);
  }
  tab.history.pop();
  remember();
  say("Undone.");
}

const ACTIONS = {
  accept: () => act(() => decide("accept")),
  reject: () => act(() => decide("reject")),
  skip: () => act(skip),
  undo: () => act(undo),
  take: () => {
    $("text").select();
    if (editor.line?.reading) insert(editor.line.reading);
  },
};

/** @type {(event: KeyboardEvent) => (() => void) | undefined} */
function shortcut({ key, code, altKey, ctrlKey, metaKey, target }) {
  const inText = target === $("text");
  if (key === "Escape")
    return () => (inText ? $("palette").querySelector("[tabindex='0']") : $("text"))?.focus();
  if (altKey && !ctrlKey && code === "KeyP" && book.count > 0)
    return () => (target === $("viewer") ? $("text") : $("viewer")).focus();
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
    act(async () => {
      tab.kind = kind;
      if (kind !== "ordered") await advance();
      else if (!editor.line) await openPage(book.page?.number ?? 0);
      $("text").focus();
    });
}
$("text").addEventListener("input", edited);
$("more-characters").onchange = () =>
  act(async () => {
    await ask("palette", { add: $("more-characters").value });
    $("more-characters").value = "";
    say("Added to the palette.");
    await loadPalette();
    $("text").focus();
  });
watchPalette($("palette"), insert);
watchJobs();

activity.refresh = async () => {
  await Promise.all([refreshState(), refreshPage()]);
  await refreshList();
};
await act(async () => {
  await Promise.all([refreshState(), watchPages()]);
  watchList();
  if (tab.number === undefined) await advance();
  else show(await ask(`line/${tab.number}`));
  await loadPalette();
});
setInterval(() => activity.busy || activity.refresh().catch(() => {}), 1000);
