// What this tab remembers, and how it runs one action at a time.

/** @typedef {import("./server.js").Line} Line */

/** @type {(id: string) => any} */
export const $ = (id) => document.getElementById(id);

/**
 * A step that can be undone: some decisions, each with the line as it was before, or a change to a page.
 * @typedef {{before: Line, version: number, typed: string}} Decided
 * @typedef {{decided: Decided[]} | {page: number, steps: number}} Step
 */

/**
 * It outlives a reload. A draft has the version of the decision that it started from.
 * @type {{kind?: string, number?: number, drafts: Record<number, {text: string, version: number}>,
 *   history: Step[]}}
 */
export const tab = JSON.parse(
  sessionStorage.getItem(location.pathname) ?? '{"drafts": {}, "history": []}',
);

export function remember() {
  sessionStorage.setItem(
    location.pathname,
    JSON.stringify({ ...tab, history: tab.history.slice(-200) }),
  );
}

/** @type {(text: string, bad?: boolean) => void} */
export function say(text, bad = false) {
  $("message").textContent = text;
  $("message").classList.toggle("bad", bad);
}

export const activity = {
  busy: false,
  /** What follows each action. */
  refresh: async () => {},
};

/**
 * The text is locked meanwhile, so that no key lands in the wrong line.
 * @param {() => Promise<void>} work
 */
export async function act(work) {
  if (activity.busy) return;
  activity.busy = $("text").readOnly = true;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), true);
  }
  activity.busy = $("text").readOnly = false;
  await activity.refresh().catch(() => {});
  document.body.ariaBusy = String(activity.busy);
}
