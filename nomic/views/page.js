"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const cards = [...byId("steps").querySelectorAll("article")];
const links = [...byId("index").querySelectorAll("a")];
const [slider, panel, tables] = ["slider", "panel", "document"].map(byId);
let current = 0;

// Each step learns its neighbours: `previous` and `next` on its line, the step that its line replaces, and its own lines.
const steps = data.steps.map(([path, frame, sections, rules, aim]) => ({ path, frame, sections, rules, aim, lines: [] }));
const numbers = new Map(steps.map((step, number) => [String(step.path), number]));
steps.forEach((step, number) => {
  const along = (by) => numbers.get(String([...step.path.slice(0, -1), step.path.at(-1) + by]));
  step.replaces = numbers.get(String(step.path.slice(0, -2)));
  step.next = along(1);
  step.previous = along(-1) ?? steps[step.replaces]?.previous;
  if (step.replaces !== undefined && along(-1) === undefined) steps[step.replaces].lines.push(number);
});

// The steps from the start to the end of the line that this one is on.
function lineThrough(number) {
  const line = [];
  for (let at = number; at !== undefined; at = steps[at].previous) line.push(at);
  line.reverse();
  for (let at = steps[number].next; at !== undefined; at = steps[at].next) line.push(at);
  return line;
}

function sectionsAt(number) {
  return steps[number].sections.map((section) => {
    const [[title, tag], columns, ...rows] = data.sections[section].map((row) => data.rows[row]);
    return { title, preformatted: tag === "pre", columns, rows };
  });
}

function showTables() {
  showSections(tables, sectionsAt(current), sectionsAt(steps[current].previous ?? current));
  const seen = new Set();
  for (const part of tables.querySelectorAll(".wordy, .cell")) explainer.link(part, part.matches("th, .column") ? new Set() : seen);
  fitTables(tables);
}

function showInList() {
  links.forEach((link, index) => (index === current ? link.setAttribute("aria-current", "step") : link.removeAttribute("aria-current")));
  const list = byId("index");
  const { top, bottom } = links[current].getBoundingClientRect();
  if (list.scrollHeight > list.clientHeight && (top < 0 || bottom > list.clientHeight)) list.scrollTop += top - list.clientHeight / 3;
}

// How far down the panel's contents the tables start.
const tablesTop = () => tables.getBoundingClientRect().top - panel.getBoundingClientRect().top + panel.scrollTop;

// A reader who has scrolled down to the tables keeps their place in them, however long the new card is.
function show(number) {
  const scrolled = panel.scrollTop;
  const pastCard = scrolled - tablesTop();
  const focused = document.activeElement;
  current = number;
  const { previous, next, frame } = steps[current];
  const card = cards[current];
  if (!card.dataset.linked) {
    const seen = new Set();
    for (const part of card.querySelectorAll(".wordy")) explainer.link(part, seen);
    card.dataset.linked = "yes";
  }
  byId("lost").hidden = true;
  cards.forEach((each) => (each.hidden = each !== card));
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", previous === undefined);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", next === undefined);
  const line = lineThrough(current);
  slider.max = line.length - 1;
  slider.value = line.indexOf(current);
  slider.setAttribute("aria-valuetext", links[current].firstChild.textContent);
  showTables();
  showInList();
  showMap?.(frame);
  panel.scrollTop = pastCard > -panel.clientHeight / 2 && scrolled > 0 ? tablesTop() + pastCard : scrolled;
  if (focused === document.body || !focused.getClientRects().length) panel.focus({ preventScroll: true });
}

// Browsers limit how often the address may change, so it follows a moment later.
let addressing;
function go(number) {
  if (number === undefined) return;
  show(number);
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", `#${cards[current].dataset.anchor}`), 150);
}

const stepAt = (hash) => cards.findIndex((card) => `#${card.dataset.anchor}` === hash);

function followAddress() {
  clearTimeout(addressing);
  const found = stepAt(location.hash);
  show(Math.max(0, found));
  panel.scrollTop = 0;
  if (found >= 0 || !location.hash) return;
  const name = location.hash.slice(1, 40).replace(/^turn-/, "Turn ");
  const end = links[lineThrough(0).findLast((number) => /^turn-/.test(cards[number].dataset.anchor))];
  byId("lost").textContent = `This game has no “${name}”, so here is its start.${end ? ` Its last is ${end.firstChild.textContent}.` : ""}`;
  byId("lost").hidden = false;
}

// The first side line of this step, or else the one after the line that it is on.
function sideLine() {
  const { lines, replaces } = steps[current];
  return lines[0] ?? steps[replaces]?.lines.find((first) => first > current);
}

// Escape closes the map's Key before it does anything else.
let keyWasOpen = false;
function onKey(event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || byId("popup").open) return;
  const { previous, next, replaces } = steps[current];
  const ways = event.shiftKey ? { ArrowRight: sideLine(), ArrowLeft: replaces } : { ArrowRight: next, ArrowLeft: previous, Escape: replaces };
  if (!(event.key in ways) || (event.key === "Escape" && keyWasOpen)) return;
  event.preventDefault();
  go(ways[event.key]);
}

document.body.classList.add("live");
const explainer = startExplaining(data.glossary, (number) => data.rules[steps[current].rules[number]]);
const showMap = byId("map") && startMap(data.frames);
byId("first").onclick = () => go(0);
byId("back").onclick = () => go(steps[current].previous);
byId("next").onclick = () => go(steps[current].next);
byId("last").onclick = () => go(lineThrough(current).at(-1));
byId("help").onclick = () => {
  const guide = byId("guide").content.cloneNode(true);
  guide.getElementById("aim")?.replaceChildren(data.aims[steps[current].aim]);
  explainer.open("Guide", guide, explainer.words());
};
byId("turns").onclick = () => {
  links[current].scrollIntoView({ block: "center" });
  links[current].focus({ preventScroll: true });
};
// Dragging keeps to one line, even while it is on steps that the line shares with another.
let dragged;
slider.oninput = () => {
  dragged ??= lineThrough(current);
  const place = slider.valueAsNumber;
  go(dragged[place]);
  slider.max = dragged.length - 1;
  slider.value = place;
};
slider.onchange = () => {
  dragged = undefined;
  go(current);
};
panel.onclick = (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  show(stepAt(link.hash));
  panel.scrollTop = 0;
};
addEventListener("keydown", () => (keyWasOpen = Boolean(byId("key")?.open)), true);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
addEventListener("resize", () => fitTables(tables));
followAddress();
