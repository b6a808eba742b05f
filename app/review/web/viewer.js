// Shows a scan, zoomed and panned. All points are in the scan's pixels.

import { $ } from "./tab.js";

/** @typedef {import("./server.js").Point} Point */

const OVERVIEW_SIDE = 2000;
const view = { page: -1, width: 1, height: 1, x: 0, y: 0, zoom: 1 };
let timer = 0;

/** @type {(element: Element, values: Record<string, string | number>) => Element} */
export function withAttributes(element, values) {
  for (const [name, value] of Object.entries(values)) element.setAttribute(name, String(value));
  return element;
}

/** How many of the scan's pixels one of the screen's is. */
export const pixel = () => 1 / view.zoom;

function visibleSize() {
  const { width, height } = $("viewer").getBoundingClientRect();
  return [width / view.zoom, height / view.zoom];
}

/** Close up, the part in view is fetched at the screen's resolution. */
function loadDetail() {
  const longest = Math.max(view.width, view.height);
  if (longest <= OVERVIEW_SIDE || view.zoom * devicePixelRatio <= OVERVIEW_SIDE / longest / 2)
    return;
  const [across, down] = visibleSize();
  const [x, y] = [view.x, view.y].map((at) => Math.max(0, Math.floor(at)));
  const width = Math.ceil(Math.min(view.width, view.x + across)) - x;
  const height = Math.ceil(Math.min(view.height, view.y + down)) - y;
  if (width < 1 || height < 1) return;
  const side = Math.round(2 * Math.max(width, height) * view.zoom * devicePixelRatio);
  const href = `scan/${view.page}/${x}/${y}/${width}/${height}/${side}`;
  const image = withAttributes($("detail").cloneNode(), { href, x, y, width, height });
  $("detail").replaceWith(image);
}

export function redrawView() {
  const [across, down] = visibleSize();
  $("viewer").setAttribute("viewBox", `${view.x} ${view.y} ${across} ${down}`);
  $("viewer").dispatchEvent(new Event("viewchange"));
  clearTimeout(timer);
  timer = setTimeout(loadDetail, 200);
}

/** @type {(page: number, width: number, height: number) => void} */
export function showScan(page, width, height) {
  if (page === view.page) return;
  Object.assign(view, { page, width, height });
  const href = `scan/${page}/0/0/${width}/${height}/${OVERVIEW_SIDE}`;
  // New elements, so that the last page is not shown under this one's lines while it loads.
  $("overview").replaceWith(withAttributes($("overview").cloneNode(), { href, width, height }));
  $("detail").removeAttribute("href");
  view.zoom = Math.max(1, $("viewer").getBoundingClientRect().width) / width;
  [view.x, view.y] = [0, 0];
  redrawView();
}

export function showWholePage() {
  const { width, height } = $("viewer").getBoundingClientRect();
  view.zoom = Math.min(width / view.width, height / view.height);
  [view.x, view.y] = [(view.width - width / view.zoom) / 2, (view.height - height / view.zoom) / 2];
  redrawView();
}

/** Moves the view only if some of the points are outside it. @param {Point[]} points */
export function reveal(points) {
  const sizes = visibleSize();
  for (const [axis, name] of /** @type {const} */ ([
    [0, "x"],
    [1, "y"],
  ])) {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const margin = axis * 0.15 * sizes[axis];
    if (least < view[name] + margin || most > view[name] + sizes[axis] - margin)
      view[name] = Math.max(Math.min(0, least), (least + most - sizes[axis]) / 2);
  }
  redrawView();
}

/** @type {(factor: number, around: Point) => void} */
export function zoom(factor, [x, y]) {
  const now = Math.min(8, Math.max(0.01, view.zoom * factor));
  view.x = x - ((x - view.x) * view.zoom) / now;
  view.y = y - ((y - view.y) * view.zoom) / now;
  view.zoom = now;
  redrawView();
}

/** By pixels of the screen. @type {(across: number, down: number) => void} */
export function pan(across, down) {
  view.x += across / view.zoom;
  view.y += down / view.zoom;
  redrawView();
}

/** @type {(event: MouseEvent) => Point} */
export function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
    $("viewer").getScreenCTM().inverse(),
  );
  return [x, y];
}
