"use strict";
// The pop-up that explains a word or a rule. `glossary` maps words to meanings, and `ruleOf(number)` gives a rule as
// views/explain.py writes it, or nothing. A button with `data-term` or `data-rule` opens it.
function startExplaining(glossary, ruleOf) {
  const popup = document.getElementById("popup");
  const body = document.getElementById("popup-text");
  const meanings = new Map(Object.entries(glossary));
  const words = [...meanings.keys()].sort((one, other) => other.length - one.length);
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const number = "[A-Z]*[0-9]+(?:\\.?[0-9a-z]+)*'?";
  const pattern = new RegExp(`(?<![\\p{L}0-9.])(?:(${escaped.join("|") || "(?!)"})s?|${number})(?![\\p{L}0-9])`, "gu");

  function add(parent, tag, text = "", className = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
  }

  function open(title, ...content) {
    document.getElementById("popup-title").textContent = title;
    body.replaceChildren(...content);
    if (!popup.open) popup.showModal();
    body.scrollTop = 0;
    body.focus();
  }

  function definitions(pairs) {
    const list = document.createElement("dl");
    for (const [word, meaning] of pairs) {
      add(list, "dt", word);
      add(list, "dd", meaning);
    }
    return list;
  }

  function openRule(rule, cited) {
    const parts = document.createDocumentFragment();
    for (const line of rule.remarks) add(parts, "p", line, "hint");
    for (const [ref, text, standing] of rule.clauses) {
      add(add(parts, "p", text, ref === cited ? "clause cited" : "clause"), "small", standing);
    }
    if (rule.figures.length) add(parts, "h3", "Its figures", "label");
    for (const [text, standing] of rule.figures) add(add(parts, "p", text, "clause"), "small", standing);
    open(rule.title, parts);
    body.querySelector(".cited")?.scrollIntoView({ block: "nearest" });
  }

  // Make a button of the first use of each word, and of each rule's number, in the text directly inside an element.
  function link(element, seen = new Set()) {
    for (const node of [...element.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE)) {
      const parts = [];
      let done = 0;
      for (const { 0: text, 1: term, index } of node.data.matchAll(pattern)) {
        if (term ? seen.has(term) : /^[0-9]+$/.test(text) || !ruleOf(text)) continue;
        const button = Object.assign(document.createElement("button"), { textContent: text, className: "term" });
        Object.assign(button.dataset, term ? { term } : { rule: text });
        seen.add(term);
        // A line may break on either side of a button, so its brackets and stops are tied to it.
        const [lead] = node.data.slice(done, index).match(/[[(]?$/);
        const [tail] = node.data.slice(index + text.length).match(/^[\]).,:;+-]*/);
        const tied = Object.assign(document.createElement("span"), { className: "tied" });
        tied.append(lead, button, tail);
        parts.push(node.data.slice(done, index - lead.length), tied);
        done = index + text.length + tail.length;
      }
      if (done) node.replaceWith(...parts, node.data.slice(done));
    }
  }

  document.addEventListener("click", ({ target }) => {
    if (target === popup) return popup.close();
    const { term, rule, clause } = target.closest("[data-term], [data-rule]")?.dataset ?? {};
    if (meanings.has(term)) open(term, add(document.createDocumentFragment(), "p", meanings.get(term)));
    else if (rule && ruleOf(rule)) openRule(ruleOf(rule), clause);
  });
  return { open, link, words: () => definitions(meanings) };
}
