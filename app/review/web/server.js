// The page's requests. Paths are relative, and so carry the token of its own address.

/**
 * @typedef {object} Line
 * @property {number} number
 * @property {string} file
 * @property {number | null} page
 * @property {boolean} saves_typing Whether the reading is worth correcting.
 * @property {string} label As the user's own file has it.
 * @property {string} reading
 * @property {number[]} confidence For each code point of the reading.
 * @property {string} fault Why its image cannot be read.
 * @property {"clear" | "accept" | "reject"} action
 * @property {string} text If accepted.
 * @property {number} version
 */

/**
 * A line in a list. On a page it has its shape too.
 * @typedef {object} Row
 * @property {number} number
 * @property {string} text Its label, or else its reading.
 * @property {boolean} has_label
 * @property {boolean} doubtful
 * @property {Line["action"]} action
 * @property {number} version
 * @property {number[]} [outline] Each x, and its y.
 * @property {Point[]} [ends] Of its baseline.
 */

/** @typedef {[number, number]} Point */

/** The line has been decided otherwise since this page saw it. */
export class Conflict extends Error {
  /** @param {Line} line */
  constructor(line) {
    const decided = {
      accept: `accepted it as “${line.text}”`,
      reject: "rejected it",
      clear: "opened it again",
    };
    super(
      `another tab has ${decided[line.action]}. Do the same again to replace that, or skip the line.`,
    );
    this.line = line;
  }
}

const GONE = "crnn review does not answer. Start it again and open the address that it prints.";

/**
 * With a `body` it is a POST.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, body && post).catch(() => undefined);
  if (!response || response.status === 403) throw new Error(GONE);
  if (response.status === 413) throw new Error("the text is too long.");
  const answer = await response.json();
  if (response.status === 409) throw new Conflict(answer);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
