// @ts-check
// The Proposals tab: the open proposals, voting on them, and what came of each vote.
import { button, byId, confirmed, keep, kept, localTime, make, notify, refill, say } from "./table-parts.js";
import { revise } from "./table-proposing.js";
import { act, onChange, questioner, state } from "./table-server.js";

/**
 * @typedef {object} Proposal
 * @property {string} number
 * @property {string} title
 * @property {string} author
 * @property {string[]} changes
 * @property {string} comment
 * @property {string[]} meaning
 * @property {Record<string, string>} votes
 * @property {number} revisions
 * @property {string | null} closes
 * @property {boolean} may_vote
 *
 * @typedef {{number: string, status: string, news: string, author: string, text: string, votes: Record<string, string>}} Result
 * @typedef {{you: string, active: boolean, nomic: boolean, proposals: Proposal[]}} Seat
 */

const seat = () => /** @type {Seat} */ (/** @type {unknown} */ (state));
const askResults = questioner();
let shownResults = "";

/** @param {Record<string, string>} votes */
function cast(votes) {
  const each = Object.entries(votes).map(([voter, vote]) => `${voter} ${vote}`);
  return `${each.join(", ") || "No votes"}.`;
}

/** @param {Proposal} proposal */
function ballot({ number, votes, revisions }) {
  const choices = ["FOR", "AGAINST", "PASS"].map((vote) => {
    const made = button(vote, () => act("vote", { proposal: number, vote, revisions }));
    made.setAttribute("aria-pressed", String(votes[seat().you] === vote));
    return made;
  });
  return make("p", "row", ...choices);
}

/** @param {Proposal} proposal */
async function withdraw({ number, title }) {
  const answer = await confirmed(`Withdraw "${title}"?`, "Voting on it ends, and no rule changes.", "Withdraw");
  if (answer !== null) act("withdraw", { proposal: number });
}

/** @param {Proposal} proposal */
function proposalCard(proposal) {
  const by = `${proposal.revisions ? "revised by" : "by"} ${proposal.author}`;
  const made = make("div", "card", make("h2", "", `${proposal.number}. ${proposal.title}`, make("span", "quiet", by)));
  made.append(...proposal.changes.map((each) => make("p", "play", each)));
  if (proposal.comment) made.append(make("blockquote", "note", proposal.comment));
  made.append(make("p", "quiet", "As the referee understands it:"));
  made.append(...proposal.meaning.map((each) => make("p", "", each)));
  const closing = proposal.closes ? ` Voting closes ${localTime(proposal.closes)}.` : "";
  made.append(make("p", "quiet", cast(proposal.votes) + closing));
  if (proposal.may_vote) made.append(ballot(proposal));
  if (seat().active && proposal.author === seat().you) {
    const choices = [button("Revise", () => revise(proposal)), button("Withdraw…", () => withdraw(proposal))];
    made.append(make("p", "row", ...choices));
  }
  return made;
}

/** @param {Result} result */
function resultRow({ status, news, text, author, votes }) {
  const about = make("p", "quiet", `By ${author}. ${cast(votes)}`);
  return make("details", status, make("summary", "", news), make("p", "play", text), about);
}

// A result is announced once, whichever tab is open. Those from before the first visit are only listed.
async function showResults() {
  const answer = /** @type {{results?: Result[]} | null} */ (await askResults("results"));
  const results = answer?.results;
  if (!results || JSON.stringify(results) === shownResults) return;
  shownResults = JSON.stringify(results);
  const news = results.map((each) => each.news);
  const heard = /** @type {string[] | null} */ (kept("results")) ?? news;
  const unheard = news.filter((each) => !heard.includes(each));
  if (unheard.length) notify(unheard.join(" "));
  keep("results", news);
  byId("results").hidden = !results.length;
  refill(byId("result-list"), results.map(resultRow));
}

onChange(() => {
  const { proposals, you, nomic } = seat();
  const unvoted = proposals.filter((each) => each.may_vote && !Object.hasOwn(each.votes, you));
  byId("votes-tab").hidden = !nomic;
  say(byId("unvoted"), unvoted.length ? String(unvoted.length) : "");
  const none = make(
    "p",
    "quiet",
    "No proposal is open. Any Player may propose a change to the rules, and all vote on it.",
  );
  refill(byId("proposals"), proposals.length ? proposals.map(proposalCard) : [none]);
  if (nomic) showResults();
});
