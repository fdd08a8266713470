"use strict";
// The map is as large as its zoom makes it, inside a window that scrolls.
// Gives `show(frameIndex)`, which also carries `swap(layer)`, `light(names)`, `fitLit()`, `names` and `onTap(listener)`.
function startMap(frames = []) {
  const [map, view, follow, tip, key, zoomIn, zoomOut, showAll] = "map window follow tip key in out whole"
    .split(" ")
    .map((id) => document.getElementById(id));
  const FINGER = 28;
  const size = map.viewBox.baseVal;
  const network = map.querySelector(".network");
  const layers = network.parentNode;
  const sites = JSON.parse(map.querySelector("[data-sites]").dataset.sites).map(([name, x, y]) => ({ name, x, y }));
  const [columns, rows] = [".columns", ".rows"].map((name) => map.querySelector(name));
  const [lights, pointer] = ["lit", "pointed"].map((name) => draw(map, "g", { class: name }));
  const whole = () => Math.min(view.offsetWidth / size.width, view.offsetHeight / size.height) * 0.995;
  const readable = () => (whole() > 0.7 ? whole() : view.offsetWidth > 800 ? 1.1 : 0.95);
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const listeners = [];
  let drawn = frames.length - 1;
  let scale = 1;
  let action = [];
  let lit = [];
  let pointed;

  function draw(parent, tag, attributes) {
    const child = parent.appendChild(document.createElementNS(map.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
    return child;
  }

  function ring(parent, chosen, r) {
    parent.replaceChildren();
    for (const { x, y } of chosen) draw(parent, "circle", { cx: x, cy: y, r });
  }

  // Moving about

  function centre(x, y, behavior = "instant") {
    view.scrollTo({ left: x * scale - view.clientWidth / 2, top: y * scale - view.clientHeight / 2, behavior });
  }

  function onMap({ clientX, clientY }) {
    const { left, top } = map.getBoundingClientRect();
    return [(clientX - left) / scale, (clientY - top) / scale];
  }

  function middle() {
    const { left, top } = view.getBoundingClientRect();
    return { clientX: left + view.clientWidth / 2, clientY: top + view.clientHeight / 2 };
  }

  // The point `held` of the map ends up under the point `about` of the screen.
  function zoom(wanted, about = middle(), held = onMap(about)) {
    scale = Math.max(whole(), Math.min(3, wanted));
    map.style.width = `${size.width * scale}px`;
    map.style.height = `${size.height * scale}px`;
    const [x, y] = onMap(about);
    view.scrollBy((held[0] - x) * scale, (held[1] - y) * scale);
    keepInView();
  }

  // Centre on all that changed, as far as that leaves the chief point and its label in view.
  function seek(behavior) {
    if (!action.length || !follow.checked) return;
    const [x, y] = [view.clientWidth, view.clientHeight].map((room, axis) => {
      const values = action.map((point) => point[axis]);
      const slack = Math.max(0, room / scale / 2 - (axis ? 90 : 170));
      return Math.max(values[0] - slack, Math.min(values[0] + slack, (Math.min(...values) + Math.max(...values)) / 2));
    });
    centre(x, y, behavior);
  }

  // A grid's headings stay at the window's edges, and the name of a Site stays by it.
  function keepInView() {
    columns?.setAttribute("transform", `translate(0 ${view.scrollTop / scale})`);
    rows?.setAttribute("transform", `translate(${view.scrollLeft / scale} 0)`);
    tip.hidden = !pointed;
    if (!pointed) return;
    const [inner, outer] = [map, view].map((each) => each.getBoundingClientRect());
    const x = inner.left - outer.left + pointed.x * scale;
    const y = inner.top - outer.top + pointed.y * scale;
    tip.style.left = `${Math.max(0, Math.min(outer.width - tip.offsetWidth, x - tip.offsetWidth / 2))}px`;
    tip.style.top = `${view.offsetTop + (y > 50 ? y - 18 - tip.offsetHeight : y + 18)}px`;
    tip.hidden = x < 0 || y < 0 || x > outer.width || y > outer.height;
  }

  zoomIn.onclick = () => zoom(scale * 1.4);
  zoomOut.onclick = () => zoom(scale / 1.4);
  showAll.onclick = () => {
    follow.checked = false;
    zoom(0);
  };
  follow.onchange = () => {
    if (follow.checked) zoom(Math.max(scale, readable()));
    seek();
  };
  view.onscroll = keepInView;
  view.onkeydown = (event) => {
    const way = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] }[event.key];
    if (!way || !event.shiftKey) return;
    event.preventDefault();
    view.scrollBy(...way);
  };
  addEventListener("resize", () => zoom(scale));

  // Pinching. A trackpad's pinch arrives as the wheel with Ctrl.

  let pinch;
  function fingers({ touches: [one, other] }) {
    const about = { clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 };
    return { about, apart: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1 };
  }

  function pinching(event) {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const { about, apart } = fingers(event);
    if (event.type === "touchstart" || !pinch) pinch = { ratio: scale / apart, held: onMap(about) };
    else zoom(pinch.ratio * apart, about, pinch.held);
  }

  function wheeling(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(scale * Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), event);
  }

  for (const type of ["touchstart", "touchmove"]) view.addEventListener(type, pinching, { passive: false });
  view.addEventListener("touchend", () => (pinch = undefined));
  view.addEventListener("wheel", wheeling, { passive: false });

  // Naming and tapping

  function nearest(event) {
    const [x, y] = onMap(event);
    const away = (site) => Math.hypot(site.x - x, site.y - y);
    const reach = Math.max(FINGER / scale, columns ? 29 : 14);
    const among = (some) => some.filter((site) => away(site) <= reach).sort((one, other) => away(one) - away(other))[0];
    const closest = among(sites);
    // Only on a map that is large enough can a tap right on an unlit Site be taken as meant.
    return closest && scale > 0.7 && away(closest) < 8 ? closest : (among(lit) ?? closest);
  }

  function point(site) {
    if (site !== pointed) tip.textContent = site?.name ?? "";
    pointed = site;
    ring(pointer, site ? [site] : [], 12);
    keepInView();
  }

  let dragged = 0;
  map.onpointerdown = (event) => {
    dragged = 0;
    if (event.pointerType === "mouse" && !event.button) map.setPointerCapture(event.pointerId);
  };
  map.onpointermove = (event) => {
    if (event.pointerType !== "mouse") return;
    if (!map.hasPointerCapture(event.pointerId)) return point(nearest(event));
    dragged += Math.hypot(event.movementX, event.movementY);
    view.scrollBy(-event.movementX, -event.movementY);
  };
  map.onpointerleave = (event) => event.pointerType === "mouse" && point();
  map.onclick = (event) => {
    if (dragged > 5) return;
    const site = nearest(event);
    point(site);
    if (site) for (const listener of listeners) listener(site.name);
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    point();
    if (key.contains(document.activeElement)) key.querySelector("summary").focus();
    key.open = false;
  });

  // What the page may ask for

  function show(frame) {
    const near = Math.abs(frame - drawn) === 1;
    for (const [flips] of frames.slice(Math.min(frame, drawn) + 1, Math.max(frame, drawn) + 1)) {
      for (const part of flips) document.getElementById(`p${part}`).classList.toggle("off");
    }
    drawn = frame;
    action = frames.slice(0, frame + 1).findLast(([, points]) => points.length)?.[1] ?? [];
    point();
    seek(near && !calm ? "smooth" : "instant");
  }

  // `layer` is that of a Drawing. Zoom and scroll are kept, unless `seeking` and Follow is on.
  function swap(layer, seeking = false) {
    point();
    const fresh = new DOMParser().parseFromString(layer, "image/svg+xml").documentElement;
    const groups = [...fresh.firstElementChild.children];
    const under = groups.filter((group) => group.matches(".under"));
    layers.replaceChildren(...under, network, ...groups.filter((group) => !under.includes(group)));
    map.setAttribute("viewBox", fresh.getAttribute("viewBox"));
    map.style.height = `${size.height * scale}px`;
    action = fresh.dataset.action.split(",").filter(Boolean).map((pair) => pair.split(" ").map(Number));
    if (seeking) seek(calm ? "instant" : "smooth");
  }

  function light(names) {
    const wanted = new Set(names);
    lit = sites.filter((site) => wanted.has(site.name));
    ring(lights, lit, columns ? 17 : 13);
  }

  // Bring the lit Sites into view, or else the midmost of them, zooming out only as far as they can be told apart.
  function fitLit() {
    if (!lit.length || !follow.checked) return;
    const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => {
      const values = lit.map((site) => site[axis]);
      return [Math.min(...values), Math.max(...values)];
    });
    const fitting = Math.min((view.clientWidth - 70) / (right - left + 1), (view.clientHeight - 110) / (bottom - top + 1));
    zoom(Math.max(0.75, Math.min(readable(), fitting)));
    const apart = (site) => lit.reduce((sum, other) => sum + Math.hypot(site.x - other.x, site.y - other.y), 0);
    const midmost = () => lit.map((site) => [apart(site), site]).sort(([one], [other]) => one - other)[0][1];
    const { x, y } = fitting > 0.6 ? { x: (left + right) / 2, y: (top + bottom) / 2 } : midmost();
    centre(x, y + 15 / scale, calm ? "instant" : "smooth");
  }

  if (columns) draw(map, "g", { "font-family": layers.getAttribute("font-family") }).append(rows, columns);
  map.classList.add("started");
  zoom(readable());
  centre(size.width / 2, size.height / 2);
  return Object.assign(show, { swap, light, fitLit, names: sites.map((site) => site.name), onTap: (listener) => void listeners.push(listener) });
}
