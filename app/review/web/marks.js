// Marks where a typed text and the model's reading differ, and where the model is in doubt.

const SURE = 0.9;
const MOST_CELLS = 4e6;

/**
 * For each character of `a`, the position of its equal in `b` under the fewest edits, or -1.
 * @param {string[]} a
 * @param {string[]} b
 * @returns {number[]}
 */
function align(a, b) {
  if (a.length * b.length > MOST_CELLS) return a.map((c, i) => (c === b[i] ? i : -1));
  const cost = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    cost[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = cost[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      cost[i][j] = Math.min(replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1);
    }
  }
  const partners = a.map(() => -1);
  for (let i = a.length, j = b.length; i > 0 && j > 0; ) {
    if (a[i - 1] === b[j - 1]) partners[--i] = --j;
    else if (cost[i][j] === cost[i - 1][j] + 1) i--;
    else if (cost[i][j] === cost[i][j - 1] + 1) j--;
    else [i, j] = [i - 1, j - 1];
  }
  return partners;
}

/**
 * A letter with its accents is one unit: a mark around an accent alone would move it.
 * @param {string} text
 * @returns {string[]}
 */
function units(text) {
  return text.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
}

/**
 * @param {HTMLElement} element
 * @param {string[]} parts
 * @param {(position: number) => string} classOf
 */
function fill(element, parts, classOf) {
  element.replaceChildren(
    ...parts.map((part, i) => {
      if (!classOf(i)) return part;
      return Object.assign(document.createElement("mark"), {
        className: classOf(i),
        textContent: part,
      });
    }),
  );
}

/**
 * Fills both elements, and tells whether the two texts are the same.
 * @param {HTMLElement} typedElement
 * @param {string} typed
 * @param {HTMLElement} readElement
 * @param {{reading: string, confidence: number[]}} line
 * @returns {boolean}
 */
export function mark(typedElement, typed, readElement, { reading, confidence }) {
  const [own, read] = [units(typed), units(reading)];
  const rest = [...confidence];
  const doubts = read.map((unit) =>
    Math.min(...rest.splice(0, [...unit].length)) < SURE ? "doubt" : "",
  );
  const composed = (/** @type {string[]} */ parts) => parts.map((part) => part.normalize());
  const partners = align(composed(own), composed(read));
  const matched = new Set(partners);
  fill(typedElement, own, (i) => (partners[i] < 0 ? "differs" : doubts[partners[i]]));
  fill(readElement, read, (i) => (matched.has(i) ? doubts[i] : "differs"));
  return typed.normalize() === reading.normalize();
}
