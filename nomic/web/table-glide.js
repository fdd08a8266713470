// @ts-check
// A Piece that has just moved runs along its track.

const STEPS = 40;

/** @param {Element} map */
export function glide(map) {
  const route = map.querySelector(".runner:not(.second)");
  if (!(route instanceof SVGPathElement)) return;
  const length = route.getTotalLength();
  const end = route.getPointAtLength(length);
  const onScreen = new DOMPoint(end.x, end.y).matrixTransform(route.getScreenCTM() ?? undefined);
  /** @param {Element} piece */
  const away = (piece) => {
    const { x, y, width, height } = piece.getBoundingClientRect();
    return Math.hypot(x + width / 2 - onScreen.x, y + height / 2 - onScreen.y);
  };
  const owned = map.querySelectorAll(`.piece:has([fill="${route.getAttribute("stroke")}"])`);
  const [piece] = [...owned].sort((one, other) => away(one) - away(other));
  if (!piece || away(piece) > 60) return;
  const frames = Array.from({ length: STEPS + 1 }, (_, step) => {
    const { x, y } = route.getPointAtLength((length * step) / STEPS);
    return { translate: `${x - end.x}px ${y - end.y}px` };
  });
  route.remove();
  piece.animate(frames, { delay: 400, duration: 1200, easing: "ease-in-out", fill: "backwards" });
}
