"use strict";
// Fill `parent` with Sections, each { title, columns, rows, preformatted }, and mark the cells that `earlier` lacked.
function showSections(parent, sections, earlier = sections) {
  function add(into, tag, text = "", className = "") {
    const child = into.appendChild(document.createElement(tag));
    child.textContent = text;
    child.className = className;
    return child;
  }

  function addTable({ title, columns, rows }) {
    const key = (row, column) => JSON.stringify([row[0], column, row[column]]);
    const old = earlier.find((section) => section.title === title)?.rows ?? [];
    const had = new Set(old.flatMap((row) => row.map((_, column) => key(row, column))));
    const kinds = columns.map((_, column) => (rows.every((row) => /^[-+]?\d+$/.test(row[column])) ? "figure" : ""));
    const table = add(add(parent, "div", "", "table"), "table");
    table.setAttribute("aria-label", title);
    const head = add(add(table, "thead"), "tr");
    columns.forEach((name, column) => (add(head, "th", name, `wordy ${kinds[column]}`).scope = "col"));
    const body = add(table, "tbody");
    for (const row of rows) {
      const line = add(body, "tr");
      row.forEach((text, column) => {
        const cell = add(line, column ? "td" : "th", "", kinds[column]);
        if (!column) cell.scope = "row";
        else if (text) add(cell, "span", columns[column], "column wordy");
        add(cell, "span", text, "cell");
        cell.classList.toggle("changed", !had.has(key(row, column)));
      });
    }
  }

  parent.replaceChildren();
  for (const section of sections) {
    if (section.title) add(parent, "h2", section.title, "label wordy");
    if (section.columns.length) addTable(section);
    else if (section.preformatted) add(parent, "pre", section.rows.join("\n"), "chart").tabIndex = 0;
    else for (const [line] of section.rows) add(parent, "p", line, "wordy");
  }
}

// Tighten the tables that are too wide, or else stack them. Call it after `showSections`, and when the width changes.
function fitTables(parent) {
  const frames = [...parent.querySelectorAll(".table")];
  const tooWide = () => frames.filter((frame) => frame.scrollWidth > frame.clientWidth);
  for (const frame of frames) frame.classList.remove("tight", "stacked");
  for (const frame of tooWide()) frame.classList.add("tight");
  for (const frame of tooWide()) frame.classList.replace("tight", "stacked");
}
