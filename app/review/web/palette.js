// The characters that a keyboard lacks, for the mouse or the keys.

/**
 * @param {HTMLElement} palette
 * @param {{character: string, name: string}[]} keys
 */
export function fillPalette(palette, keys) {
  palette.replaceChildren(
    ...keys.map(({ character, name }, i) => {
      const button = Object.assign(document.createElement("button"), {
        value: character,
        title: name,
      });
      const number = character.codePointAt(0)?.toString(16).toUpperCase();
      if (/[\p{Z}\p{C}]/u.test(character)) button.textContent = `U+${number}`;
      else button.textContent = /\p{M}/u.test(character) ? `◌${character}` : character;
      button.tabIndex = i === 0 ? 0 : -1;
      button.ariaLabel = name;
      return button;
    }),
  );
}

/**
 * The key that `pressed` leads to. A letter goes to the next key that is that letter with accents,
 * or whose name has a word that starts with it.
 * @param {HTMLButtonElement[]} keys
 * @param {HTMLButtonElement} from
 * @param {string} pressed
 * @returns {HTMLButtonElement | undefined}
 */
function target(keys, from, pressed) {
  const at = keys.indexOf(from);
  const nearestInRow = (/** @type {HTMLButtonElement[]} */ others) => {
    const row = others.filter((key) => key.offsetTop !== from.offsetTop);
    const distance = (/** @type {HTMLElement} */ key) => Math.abs(key.offsetLeft - from.offsetLeft);
    return row
      .filter((key) => key.offsetTop === row[0].offsetTop)
      .sort((a, b) => distance(a) - distance(b))[0];
  };
  if (pressed === "ArrowRight") return keys[at + 1];
  if (pressed === "ArrowLeft") return keys[at - 1];
  if (pressed === "ArrowDown") return nearestInRow(keys.slice(at));
  if (pressed === "ArrowUp") return nearestInRow(keys.slice(0, at).reverse());
  if (!/^\S$/u.test(pressed)) return undefined;
  const later = [...keys.slice(at + 1), ...keys.slice(0, at + 1)];
  const nameOf = (/** @type {HTMLElement} */ key) =>
    key.title.replace(/.*(LETTER|COMBINING|\)) /, "");
  return (
    later.find((key) => key.value.normalize("NFKD").startsWith(pressed)) ??
    later.find((key) => nameOf(key).startsWith(pressed.toUpperCase()))
  );
}

/**
 * @param {HTMLElement} palette
 * @param {(character: string) => void} insert
 */
export function watchPalette(palette, insert) {
  palette.addEventListener("click", ({ target: key }) => {
    if (key instanceof HTMLButtonElement) insert(key.value);
  });
  // Tab and Esc come back to the key that was used last.
  palette.addEventListener("focusin", (event) => {
    for (const key of palette.querySelectorAll("button"))
      key.tabIndex = key === event.target ? 0 : -1;
  });
  palette.addEventListener("keydown", (event) => {
    if (
      !(event.target instanceof HTMLButtonElement) ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey
    )
      return;
    const key = target([...palette.querySelectorAll("button")], event.target, event.key);
    if (!key) return;
    event.preventDefault();
    key.focus();
  });
}
