// @ts-check
/** @typedef {[number, number]} MapPoint */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} MapBox */
/** @typedef {{ clientX: number, clientY: number }} ScreenPoint */

/**
 * The map is as large as its zoom makes it, inside a window that scrolls. You can drag it and pinch it.
 * @param {SVGSVGElement} map
 * @param {HTMLElement} view
 * @param {() => void} onMove Called after each zoom or scroll.
 */
// biome-ignore lint/correctness/noUnusedVariables: another plain script calls it.
function mapWindow(map, view, onMove) {
  const size = map.viewBox.baseVal;
  const isGrid = Boolean(map.querySelector(".columns"));
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const whole = () => Math.min(view.offsetWidth / size.width, view.offsetHeight / size.height) * 0.995;
  let scale = 1;
  let chosen = 0;
  let dragged = 0;
  /** @type {{ ratio: number, held: MapPoint } | undefined} */
  let pinch;

  /** The scale to use when there is room: the reader's own, or else one at which the map can be read. */
  function usual() {
    if (chosen) return chosen;
    if (whole() > (isGrid ? 0.45 : 0.7)) return whole();
    return view.offsetWidth > 800 ? 0.85 : 0.75;
  }

  /** @type {(point: ScreenPoint) => MapPoint} */
  function onMap({ clientX, clientY }) {
    const { left, top } = map.getBoundingClientRect();
    return [(clientX - left) / scale, (clientY - top) / scale];
  }

  function middle() {
    const { left, top } = view.getBoundingClientRect();
    return { clientX: left + view.clientWidth / 2, clientY: top + view.clientHeight / 2 };
  }

  /** @type {(point: MapPoint, smoothly?: boolean) => void} */
  function centre([x, y], smoothly = false) {
    const behavior = smoothly && !calm ? "smooth" : "instant";
    view.scrollTo({ left: x * scale - view.clientWidth / 2, top: y * scale - view.clientHeight / 2, behavior });
  }

  /**
   * The point `held` of the map ends up under the point `about` of the screen.
   * @param {number} wanted
   */
  function zoom(wanted, about = middle(), held = onMap(about)) {
    scale = Math.max(whole(), Math.min(3, wanted)) || scale;
    map.style.width = `${size.width * scale}px`;
    map.style.height = `${size.height * scale}px`;
    if (!isGrid) map.style.setProperty("--shrunk", String(1 / scale));
    const [x, y] = onMap(about);
    view.scrollBy((held[0] - x) * scale, (held[1] - y) * scale);
    onMove();
  }

  /** @type {typeof zoom} */
  function zoomByHand(...how) {
    zoom(...how);
    chosen = scale;
  }

  /**
   * The scale at which a box fills the window, clear of a grid's headings.
   * @param {MapBox} box
   */
  function fitting({ left, top, right, bottom }) {
    const margin = isGrid ? 110 : 40;
    return Math.min(view.clientWidth / (right - left + margin), view.clientHeight / (bottom - top + margin));
  }

  /** @type {(box: MapBox, smoothly: boolean) => void} */
  function hold(box, smoothly) {
    zoom(Math.min(usual(), fitting(box)));
    centre([(box.left + box.right) / 2, (box.top + box.bottom) / 2], smoothly);
  }

  /** @param {TouchEvent} event */
  function pinching(event) {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [one, other] = [event.touches[0], event.touches[1]];
    const about = { clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 };
    const apart = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    if (event.type === "touchstart" || !pinch) pinch = { ratio: scale / apart, held: onMap(about) };
    else zoomByHand(pinch.ratio * apart, about, pinch.held);
  }

  /**
   * A trackpad's pinch arrives as the wheel with Ctrl.
   * @param {WheelEvent} event
   */
  function wheeling(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomByHand(scale * Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), event);
  }

  view.addEventListener("touchstart", pinching, { passive: false });
  view.addEventListener("touchmove", pinching, { passive: false });
  view.addEventListener("touchend", () => {
    pinch = undefined;
  });
  view.addEventListener("wheel", wheeling, { passive: false });
  view.addEventListener("scroll", onMove);
  view.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] }[event.key];
    if (!way || !event.shiftKey) return;
    event.preventDefault();
    view.scrollBy(way[0], way[1]);
  });
  map.addEventListener("pointerdown", (event) => {
    dragged = 0;
    if (event.pointerType === "mouse" && !event.button) map.setPointerCapture(event.pointerId);
  });
  map.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || !map.hasPointerCapture(event.pointerId)) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    view.scrollBy(-event.movementX, -event.movementY);
  });
  addEventListener("resize", () => zoom(scale));

  return {
    scale: () => scale,
    wasDragged: () => dragged > 5,
    forgetZoom() {
      chosen = 0;
    },
    usual,
    onMap,
    centre,
    zoom,
    zoomByHand,
    fitting,
    hold,
  };
}
