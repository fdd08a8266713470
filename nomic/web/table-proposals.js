// Proposing and voting.
import { afterPause, button, byId, card, enable, isEnabled, keep, kept, localTime, make, refill, say } from "./table-parts.js";
import { act, onChange, questioner, state } from "./table-server.js";

const EXAMPLES = [
  ["A figure", "Cheaper opening", "amend opening-mc.cost = 2 Go"],
  [
    "An Action",
    "Buffers",
    'enact 1.7.60 "Buffers": [Buffers] is a Post-Move Action, costing 1 Blue; it needs my Station to be a Terminus; then my LV becomes 0; then I gain 1 Green',
  ],
  ["A reward", "Season ticket", 'enact 1.7.61 "Season ticket": after a Move, I gain 1 Blue'],
];
const form = byId("proposing");
const { title, change, comment, emergency } = Object.fromEntries([...form.elements].map((field) => [field.name, field]));
const askCheck = questioner();
const written = () => ({ title: title.value, change: change.value, comment: comment.value, emergency: emergency.checked });

function write(proposal) {
  for (const field of [title, change, comment]) field.value = proposal[field.name] ?? "";
  emergency.checked = Boolean(proposal.emergency);
  edited();
}

function edited() {
  keep("proposal", written());
  enable(byId("propose"), false);
  askCheck();
  checkSoon();
}

async function check() {
  if (!state?.active || !change.value.trim()) return byId("proposal-verdict").replaceChildren();
  const titled = Boolean(title.value.trim());
  const answer = await askCheck("propose", { ...written(), ...(titled || { title: "Untitled" }), confirm: false });
  if (!answer) return;
  const verdict = answer.card ? card(answer.card, "", !answer.legal) : make("p", "warning", answer.message);
  if (answer.mended) {
    const accept = button("Use this wording", () => write({ ...written(), ...answer.mended }), "chief");
    (verdict.querySelector(".remedy") ?? verdict).append(accept);
  }
  refill(byId("proposal-verdict"), [verdict, !titled && make("p", "hint", "Give it a title.")]);
  enable(byId("propose"), Boolean(answer.legal) && titled);
}
const checkSoon = afterPause(check);

function proposalCard(proposal) {
  const votes = new Map(Object.entries(proposal.votes));
  const choices = ["FOR", "AGAINST", "PASS"].map((vote) => {
    const made = button(vote, () => act("vote", { proposal: proposal.number, vote }));
    made.setAttribute("aria-pressed", votes.get(state.you) === vote);
    return made;
  });
  const cast = [...votes].map(([voter, vote]) => `${voter} ${vote}`).join(", ") || "No votes yet";
  return make(
    "div",
    "card",
    make("h2", "", `${proposal.number}. ${proposal.title}`, make("span", "quiet", `by ${proposal.author}`)),
    ...[proposal.changes].flat().map((each) => make("p", "play", each)),
    proposal.comment && make("blockquote", "note", proposal.comment),
    make("p", "quiet", "As the referee understands it:"),
    ...proposal.meaning.map((each) => make("p", "", each)),
    make("p", "quiet", `${cast}.`, proposal.closes && ` Voting closes ${localTime(proposal.closes)}.`),
    proposal.may_vote && make("p", "row", ...choices),
  );
}

onChange(() => {
  const { proposals } = state;
  const unvoted = proposals.filter((each) => each.may_vote && !Object.hasOwn(each.votes, state.you));
  byId("votes-tab").hidden = !state.nomic;
  say(byId("unvoted"), unvoted.length ? String(unvoted.length) : "");
  const none = make("p", "coach", "No proposal is open. History shows how earlier votes went.");
  refill(byId("proposals"), proposals.length ? proposals.map(proposalCard) : [none]);
  form.hidden = !state.active;
  if (state.nomic) check();
});

form.oninput = edited;
form.onsubmit = async (event) => {
  event.preventDefault();
  if (!isEnabled(byId("propose"))) return;
  enable(byId("propose"), false);
  if (!(await act("propose", { ...written(), confirm: true }))) return check();
  write({});
  byId("panel").scrollTop = 0;
};
byId("examples").append(...EXAMPLES.map(([label, title, change]) => button(label, () => write({ title, change }))));
write(kept("proposal") ?? {});
