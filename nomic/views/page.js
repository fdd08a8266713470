"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const cards = [...byId("steps").children];
const links = [...byId("index").querySelectorAll("a")];
const slider = byId("slider");
const last = cards.length - 1;
let current = 0;

function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = className;
  return child;
}

function sectionsAt(step) {
  return data.documents[step].map((number) => {
    const [[title, tag], columns, ...rows] = data.sections[number].map((row) => data.rows[row]);
    return { title, tag, columns, rows };
  });
}

// A cell is marked as changed unless an earlier row with the same first cell had it.
function addTable(parent, { title, columns, rows }, earlier) {
  const frame = add(parent, "div", "", "table");
  const table = add(frame, "table");
  table.setAttribute("aria-label", title);
  const figures = columns.map((_, column) => rows.every((row) => /^[-+]?\d+$/.test(row[column])));
  const head = add(add(table, "thead"), "tr");
  columns.forEach((name, column) => (add(head, "th", name, figures[column] ? "figure" : "").scope = "col"));
  const body = add(table, "tbody");
  for (const row of rows) {
    const line = add(body, "tr");
    row.forEach((text, column) => {
      const kept = earlier.some((old) => old[0] === row[0] && old[column] === text);
      add(line, "td", text, figures[column] ? "figure" : "").classList.toggle("changed", !kept);
    });
  }
  if (frame.scrollWidth > frame.clientWidth) frame.tabIndex = 0;
}

function showSections(step) {
  const parent = byId("document");
  const before = sectionsAt(Math.max(0, step - 1));
  parent.replaceChildren();
  for (const section of sectionsAt(step)) {
    if (section.title) add(parent, "h2", section.title);
    if (section.columns.length) addTable(parent, section, before.find((old) => old.title === section.title)?.rows ?? []);
    else if (section.tag === "pre") add(parent, "pre", section.rows.join("\n"), "chart").tabIndex = 0;
    else for (const [line] of section.rows) add(parent, "p", line);
  }
}

function show(step) {
  current = Math.max(0, Math.min(last, step));
  cards.forEach((card, index) => (card.hidden = index !== current));
  links.forEach((link, index) => (link.ariaCurrent = index === current ? "step" : null));
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", current === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", current === last);
  slider.value = current;
  slider.setAttribute("aria-valuetext", links[current].firstChild.textContent);
  showSections(current);
  showMap?.(current);
}

// Browsers limit how often the address may change, so it follows a moment later.
let addressing;
function go(step) {
  show(step);
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", `#${cards[current].dataset.anchor}`), 150);
}

function followAddress() {
  clearTimeout(addressing);
  show(cards.findIndex((card) => `#${card.dataset.anchor}` === location.hash));
}

document.body.classList.add("live");
const showMap = byId("map") && startMap(data.frames);
byId("first").onclick = () => go(0);
byId("back").onclick = () => go(current - 1);
byId("next").onclick = () => go(current + 1);
byId("last").onclick = () => go(last);
slider.oninput = () => go(slider.valueAsNumber);
links.forEach((link, index) => {
  link.onclick = () => {
    show(index);
    byId("panel").scrollTo(0, 0);
    scrollTo(0, 0);
  };
});
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!by || modified || event.target.matches("#slider, .table")) return;
  event.preventDefault();
  go(current + by);
});
followAddress();
