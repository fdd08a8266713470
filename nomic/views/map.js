// @ts-check
/**
 * Bring the map to life. It needs map-window.js and map-sites.js.
 * Gives `show(frameIndex)`, which also carries `swap`, `light`, `hold`, `seek`, `changed`, `names`, `track` and `onTap`.
 * @param {[number[], MapPoint[]][]} frames For each, the parts to show or hide, and the points where things changed.
 */
// biome-ignore lint/correctness/noUnusedVariables: another plain script calls it.
function startMap(frames = []) {
  /** @param {string} id */
  const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const map = /** @type {SVGSVGElement} */ (document.querySelector("svg#map"));
  const follow = /** @type {HTMLInputElement} */ (part("follow"));
  const key = /** @type {HTMLDetailsElement} */ (part("key"));
  const [view, tip] = [part("window"), part("tip")];
  const network = /** @type {Element} */ (map.querySelector(".network"));
  const layers = /** @type {Element} */ (network.parentElement);
  const [columns, rows] = [map.querySelector(".columns"), map.querySelector(".rows")];
  const [lights, faintLights, pointer] = ["lit", "lit", "pointed"].map((name) => draw(map, "g", { class: name }));
  // Bold rings go under the Sites' names, so as to hide no letter. Faint ones are small, and a Piece would hide them.
  network.querySelector(".names")?.before(lights);
  const sites = mapSites(map);
  const camera = mapWindow(map, view, keepInView);
  /** @type {((name: string) => void)[]} */
  const listeners = [];
  let drawn = frames.length - 1;
  /** @type {number[][]} */
  let action = [];
  /** @type {MapSite[]} */
  let lit = [];
  /** @type {MapSite | undefined} */
  let pointed;

  /** @type {(parent: Element, tag: string, attributes: Record<string, unknown>) => Element} */
  function draw(parent, tag, attributes) {
    const child = parent.appendChild(document.createElementNS(map.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
    return child;
  }

  /** @type {(parent: Element, chosen: MapSite[], r: number) => void} */
  function ring(parent, chosen, r) {
    parent.replaceChildren();
    for (const { x, y } of chosen) draw(parent, "circle", { cx: x, cy: y, r });
  }

  /** A grid's headings stay at the window's edges, and the name of a Site stays by it. */
  function keepInView() {
    const scale = camera.scale();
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

  // Following

  /** @type {(chosen: MapSite[], others?: MapBox[]) => MapBox} */
  function bounds(chosen, others = []) {
    const dots = chosen.map(({ x, y }) => ({ left: x - 12, top: y - 12, right: x + 12, bottom: y + 12 }));
    const boxes = [...dots, ...chosen.flatMap((site) => site.box ?? []), ...others];
    return {
      left: Math.min(...boxes.map((box) => box.left)),
      top: Math.min(...boxes.map((box) => box.top)),
      right: Math.max(...boxes.map((box) => box.right)),
      bottom: Math.max(...boxes.map((box) => box.bottom)),
    };
  }

  /** @type {(element: Element) => MapBox[]} The room that it takes on the map, if it is showing. */
  function roomOf(element) {
    const seen = element.getBoundingClientRect();
    const [left, top] = camera.onMap({ clientX: seen.left, clientY: seen.top });
    const [right, bottom] = camera.onMap({ clientX: seen.right, clientY: seen.bottom });
    return seen.width || seen.height ? [{ left, top, right, bottom }] : [];
  }

  /** The Sites where things last changed, the chief one first. */
  const changedSites = () => action.flatMap(([x, y]) => sites.all.filter((at) => Math.hypot(at.x - x, at.y - y) < 1));

  /** Hold all that changed, with its trails, names and labels. If nothing has, hold the whole map. */
  function seek(smoothly = false) {
    if (!follow.checked) return;
    const changed = changedSites();
    if (!changed.length) return camera.zoom(0);
    const labels = changed.map((site) => `.labels [data-site="${sites.all.indexOf(site)}"]`);
    const extras = map.querySelectorAll([".under .trail", ".jump", ...labels].join());
    camera.hold(bounds(changed, [...extras].flatMap(roomOf)), smoothly);
  }

  /**
   * Bring some Sites into view, and with them as many `others` as fit while they can still be told apart.
   * @param {string[]} names
   * @param {string[]} others
   * @param {number} fewest So many of the nearest `others` are brought in whether they fit or not.
   */
  function hold(names, others = [], fewest = 0) {
    const LEAST = 0.7;
    const held = sites.all.filter((site) => names.includes(site.name));
    const rest = sites.all.filter((site) => others.includes(site.name));
    const first = held[0] ?? rest[0];
    if (!first || !follow.checked) return;
    /** @param {MapSite} site */
    const away = (site) => Math.hypot(site.x - first.x, site.y - first.y);
    /** @param {MapSite[]} chosen There is room round the first, and below them all, where the map's buttons may lie. */
    function roomFor(chosen) {
      const { x, y } = first;
      const box = bounds(chosen, [{ left: x - 90, top: y - 50, right: x + 90, bottom: y + 40 }]);
      return { ...box, bottom: box.bottom + 50 };
    }
    for (const [place, site] of rest.sort((one, other) => away(one) - away(other)).entries()) {
      if (!held.length || place < fewest || camera.fitting(roomFor([...held, site])) > LEAST) held.push(site);
    }
    camera.hold(roomFor(held), true);
  }

  part("in").onclick = () => camera.zoomByHand(camera.scale() * 1.4);
  part("out").onclick = () => camera.zoomByHand(camera.scale() / 1.4);
  part("whole").onclick = () => {
    follow.checked = false;
    camera.zoom(0);
  };
  follow.onchange = () => {
    camera.forgetZoom();
    seek();
  };

  // Naming and tapping

  /** @param {MouseEvent} event */
  const siteAt = (event) => sites.labelled(event) ?? sites.meant(camera.onMap(event), camera.scale(), lit);

  /** @param {MapSite} [site] */
  function point(site) {
    if (site !== pointed) tip.textContent = site?.name ?? "";
    pointed = site;
    ring(pointer, site ? [site] : [], 12);
    keepInView();
  }

  map.onpointermove = (event) => {
    if (event.pointerType === "mouse" && !map.hasPointerCapture(event.pointerId)) point(siteAt(event));
  };
  map.onpointerleave = (event) => {
    if (event.pointerType === "mouse") point();
  };
  map.onclick = (event) => {
    if (camera.wasDragged()) return;
    const site = siteAt(event);
    point(site);
    if (site) for (const listener of listeners) listener(site.name);
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    point();
    if (key.contains(document.activeElement)) key.querySelector("summary")?.focus();
    key.open = false;
  });

  // What the page may ask for

  /** @param {number} frame */
  function show(frame) {
    const near = Math.abs(frame - drawn) === 1;
    for (const [flips] of frames.slice(Math.min(frame, drawn) + 1, Math.max(frame, drawn) + 1)) {
      for (const number of flips) part(`p${number}`).classList.toggle("off");
    }
    drawn = frame;
    action = frames.slice(0, frame + 1).findLast(([, points]) => points.length)?.[1] ?? [];
    point();
    seek(near);
  }

  /**
   * Zoom and scroll are kept, unless `seeking` and Follow is on.
   * @param {string} layer That of a Drawing.
   */
  function swap(layer, seeking = false) {
    point();
    const fresh = new DOMParser().parseFromString(layer, "image/svg+xml").documentElement;
    const groups = [...fresh.children[0].children];
    const under = groups.filter((group) => group.matches(".under"));
    layers.replaceChildren(...under, network, ...groups.filter((group) => !under.includes(group)));
    map.setAttribute("viewBox", fresh.getAttribute("viewBox") ?? "");
    map.style.height = `${map.viewBox.baseVal.height * camera.scale()}px`;
    const pairs = (fresh.getAttribute("data-action") ?? "").split(",").filter(Boolean);
    action = pairs.map((pair) => pair.split(" ").map(Number));
    if (seeking && action.length) seek(true);
  }

  /**
   * @param {string[]} names
   * @param {string[]} quiet These get a smaller, fainter ring.
   */
  function light(names, quiet = []) {
    const bright = sites.all.filter((site) => names.includes(site.name));
    const faint = sites.all.filter((site) => quiet.includes(site.name) && !bright.includes(site));
    lit = [...bright, ...faint];
    ring(lights, bright, columns ? 17 : 14);
    faintLights.replaceChildren();
    for (const { x, y } of faint) draw(faintLights, "circle", { cx: x, cy: y, r: 10, class: "faint" });
  }

  /** @param {(name: string) => void} listener */
  function onTap(listener) {
    listeners.push(listener);
  }

  if (columns && rows) draw(map, "g", { "font-family": layers.getAttribute("font-family") }).append(rows, columns);
  map.classList.add("started");
  camera.zoom(camera.usual());
  const [goal] = [...map.querySelectorAll(".beacon")].flatMap(roomOf);
  const { width, height } = map.viewBox.baseVal;
  camera.centre(goal ? [(goal.left + goal.right) / 2, goal.bottom] : [width / 2, height / 2]);
  const names = sites.all.map((site) => site.name);
  const changed = () => changedSites().map((site) => site.name);
  return Object.assign(show, { swap, light, hold, seek, changed, names, track: sites.track, onTap });
}
