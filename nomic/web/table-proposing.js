// @ts-check
// The form in which a proposal is written or revised, and checked as it is typed.
import {
  afterPause,
  button,
  byId,
  card,
  confirmed,
  enable,
  isEnabled,
  keep,
  kept,
  localTime,
  make,
  refill,
  say,
} from "./table-parts.js";
import { act, onChange, questioner, state } from "./table-server.js";

/**
 * `proposal` is the number of the one that is being revised. `isTyped` is false for words that were only filled in.
 * @typedef {{title?: string, change?: string, comment?: string, emergency?: boolean, proposal?: string, isTyped?: boolean}} Draft
 * @typedef {{legal?: boolean, card?: string, message?: string, mended?: Draft}} Checked
 */

const MOMENT = /\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?Z/g;
const form = /** @type {HTMLFormElement} */ (byId("proposing"));
const starting = /** @type {HTMLDetailsElement} */ (byId("starting"));
const [title, change, comment, emergency] = ["title", "change", "comment", "emergency"].map(
  (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
);
const askCheck = questioner();
const checkSoon = afterPause(check);
let revising = "";
let isTyped = false;
let edits = 0;

/** @returns {Draft} */
function written() {
  return {
    title: title.value,
    change: change.value,
    comment: comment.value,
    emergency: emergency.checked,
    proposal: revising,
    isTyped,
  };
}

/** @param {Draft} draft */
function write(draft) {
  title.value = draft.title ?? "";
  change.value = draft.change ?? "";
  comment.value = draft.comment ?? "";
  emergency.checked = Boolean(draft.emergency);
  revising = draft.proposal ?? "";
  isTyped = Boolean(draft.isTyped);
  starting.open = !change.value;
  say(byId("proposing-title"), revising ? `Revise Proposal ${revising}` : "Propose a change");
  say(byId("propose"), revising ? "Revise it" : "Propose");
  byId("urgency").hidden = Boolean(revising);
  byId("stop-revising").hidden = !revising;
  edited();
}

/** @param {Draft} draft */
async function startFrom(draft) {
  if (isTyped && change.value.trim()) {
    const answer = await confirmed("Replace what you have written?", "It has not been proposed.", "Replace it");
    if (answer === null) return;
  }
  write(draft);
  change.focus();
}

/** @param {{number: string, title: string, changes: string[], comment: string}} proposal */
export function revise({ number, title, changes, comment }) {
  // A comment that follows a rule is already among that rule's words.
  const change = changes.join("; ");
  startFrom({ proposal: number, title, change, comment: change.endsWith("}") ? "" : comment });
}

function edited() {
  edits += 1;
  keep("proposal", written());
  enable(byId("propose"), false);
  checkSoon();
}

/** @param {Checked} answer */
function verdictOf(answer) {
  if (!answer.card) return make("p", "warning", answer.message ?? "");
  const verdict = card(answer.card, answer.legal ? "As the referee understands it" : "", !answer.legal);
  for (const remark of verdict.querySelectorAll(".hint")) {
    remark.textContent = (remark.textContent ?? "").replace(MOMENT, (moment) => localTime(moment));
  }
  if (answer.mended) {
    const accept = button("Use this wording", () => write({ ...written(), ...answer.mended }), "chief");
    (verdict.querySelector(".remedy") ?? verdict).append(accept);
  }
  return verdict;
}

async function check() {
  if (form.hidden || !change.value.trim()) return byId("proposal-verdict").replaceChildren();
  const asked = edits;
  const isTitled = Boolean(title.value.trim());
  const sent = { ...written(), title: isTitled ? title.value : "Untitled", confirm: false };
  const answer = /** @type {Checked | null} */ (await askCheck("propose", sent));
  if (!answer || asked !== edits) return;
  refill(byId("proposal-verdict"), [verdictOf(answer)]);
  if (!isTitled) byId("proposal-verdict").append(make("p", "hint", "Give it a title."));
  enable(byId("propose"), Boolean(answer.legal) && isTitled);
}

onChange(() => {
  form.hidden = !(state?.active && state.nomic);
  check();
});

form.oninput = () => {
  isTyped = true;
  edited();
};
form.onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  if (!isEnabled(byId("propose"))) return;
  enable(byId("propose"), false);
  const sent = edits;
  if (!(await act("propose", { ...written(), confirm: true }))) return check();
  if (sent === edits) write({});
  byId("proposals").lastElementChild?.scrollIntoView({ block: "nearest" });
};
byId("stop-revising").onclick = () => startFrom({});
for (const example of byId("examples").querySelectorAll("button")) {
  example.onclick = () =>
    startFrom({ title: example.dataset.title, change: example.dataset.change, proposal: revising });
}
write(/** @type {Draft | null} */ (kept("proposal")) ?? {});
