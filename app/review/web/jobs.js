// The buttons and messages of training and of the export, which run in the background.

import { ask } from "./server.js";
import { $, act, say } from "./tab.js";

/** @typedef {{running: boolean, rounds: number, message: string, error: string}} Job */

/** The format of the export that this tab is waiting for. @type {{format: string, rounds: number} | null} */
let awaited = null;
let exports = 0;

/** @type {(training: Job & {can_undo: boolean}, exported: Job) => void} */
export function showJobs(training, exported) {
  const idle = "Fine-tunes on your labels and complete pages.";
  const text = training.running
    ? "Training in the background. You can go on."
    : training.error || training.message || idle;
  if ($("training").textContent !== text) $("training").textContent = text;
  $("training").classList.toggle("bad", Boolean(training.error) && !training.running);
  $("train").disabled = training.running;
  $("undo-training").hidden = !training.can_undo || training.running;

  exports = exported.rounds;
  $("export").disabled = exported.running;
  if (!awaited || exported.rounds <= awaited.rounds) return;
  say(exported.error || exported.message, Boolean(exported.error));
  $("download").href = `book.${awaited.format}`;
  $("download").textContent = `Download .${awaited.format}`;
  $("download").hidden = Boolean(exported.error) || !["pdf", "txt"].includes(awaited.format);
  awaited = null;
}

export function watchJobs() {
  for (const [id, path] of Object.entries({ train: "train", "undo-training": "train/undo" })) {
    $(id).onclick = () =>
      act(async () => {
        await ask(path, {});
        $("text").focus();
      });
  }
  $("export").onclick = () =>
    act(async () => {
      const format = $("format").value;
      await ask("export", { format });
      awaited = { format, rounds: exports };
      $("download").hidden = true;
      say("Exporting in the background.");
    });
}
