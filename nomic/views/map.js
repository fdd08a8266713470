"use strict";
// The map is as large as its zoom makes it, inside a window that scrolls. Gives the function that shows a step.
function startMap(frames) {
  const byId = (id) => document.getElementById(id);
  const [map, view, follow] = ["map", "window", "follow"].map(byId);
  const { width, height } = map.viewBox.baseVal;
  const whole = () => Math.min(view.offsetWidth / width, view.offsetHeight / height) * 0.995;
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let drawn = frames.length - 1;
  let scale = 1;

  function centre(x, y, behavior = "instant") {
    view.scrollTo({ left: x * scale - view.clientWidth / 2, top: y * scale - view.clientHeight / 2, behavior });
  }

  function zoom(wanted) {
    const middle = (scroll, room, size) => (size * scale <= room ? size / 2 : (scroll + room / 2) / scale);
    const x = middle(view.scrollLeft, view.clientWidth, width);
    const y = middle(view.scrollTop, view.clientHeight, height);
    scale = Math.max(whole(), Math.min(3, wanted));
    map.style.width = `${width * scale}px`;
    map.style.height = `${height * scale}px`;
    centre(x, y);
  }

  // Centre on all that changed, as far as that leaves the chief point and its label in view.
  function seek(behavior) {
    const action = frames.slice(0, drawn + 1).findLast(([, points]) => points.length)?.[1];
    if (!action || !follow.checked) return;
    const [x, y] = [view.clientWidth, view.clientHeight].map((room, axis) => {
      const values = action.map((point) => point[axis]);
      const slack = Math.max(0, room / scale / 2 - (axis ? 90 : 170));
      return Math.max(values[0] - slack, Math.min(values[0] + slack, (Math.min(...values) + Math.max(...values)) / 2));
    });
    centre(x, y, behavior);
  }

  const readable = () => (whole() > 0.7 ? whole() : view.offsetWidth > 800 ? 1.1 : 0.95);
  byId("in").onclick = () => zoom(scale * 1.4);
  byId("out").onclick = () => zoom(scale / 1.4);
  byId("whole").onclick = () => {
    follow.checked = false;
    zoom(0);
  };
  follow.onchange = () => {
    if (follow.checked) zoom(Math.max(scale, readable()));
    seek();
  };
  map.onpointerdown = (event) => event.pointerType === "mouse" && !event.button && map.setPointerCapture(event.pointerId);
  map.onpointermove = (event) => map.hasPointerCapture(event.pointerId) && view.scrollBy(-event.movementX, -event.movementY);
  view.onkeydown = (event) => {
    const way = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] }[event.key];
    if (!way || !event.shiftKey) return;
    event.preventDefault();
    view.scrollBy(...way);
  };
  addEventListener("resize", () => zoom(scale));
  zoom(readable());
  centre(width / 2, height / 2);

  return (step) => {
    const near = Math.abs(step - drawn) === 1;
    for (const [flips] of frames.slice(Math.min(step, drawn) + 1, Math.max(step, drawn) + 1)) {
      for (const part of flips) byId(`p${part}`).classList.toggle("off");
    }
    drawn = step;
    seek(near && !calm ? "smooth" : "instant");
  };
}
