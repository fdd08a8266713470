// @ts-check
// Posting the draft. It is sent again until an answer comes, always with the same id, so that it lands once.
import { amend, draft, finish, onChoice, onDraft, refresh, stand } from "./table-draft.js";
import { moveIn } from "./table-notation.js";
import { byId, fieldById, notify } from "./table-parts.js";
import { deliver, newId, poll } from "./table-server.js";
import { raise } from "./table-tabs.js";
import { checked } from "./table-verdict.js";

const STALE = "The game has changed, so your Play was not posted. Look it over, and post it again if it still suits.";
const post = byId("post");
let isSending = false;

function tidyUp() {
  finish();
  fieldById("move-filter").value = "";
  byId("noting").removeAttribute("open");
  raise(false);
  if (byId("dock").contains(document.activeElement)) byId("play").focus({ preventScroll: true });
}

/** A post that a reload cut short is taken up here too. */
async function send() {
  const { id, text, note, author, posting: version } = draft;
  if (isSending || !id || !version) return;
  isSending = true;
  stand("Posting…");
  const body = { id, text, note, author, version };
  const answer = await deliver("post", body, () => stand("No answer yet. Trying again: it will be posted only once."));
  await poll();
  isSending = false;
  // Another tab may have had its answer first, and gone on to the next draft.
  if (draft.id === id) {
    if (answer.ok) tidyUp();
    else amend({ posting: null, turn: null });
    notify(answer.code === 409 ? STALE : answer.message);
  }
  refresh();
}

onDraft(() => void send());
byId("dock").onsubmit = (event) => {
  event.preventDefault();
  if (!checked || draft.posting) return;
  amend({ id: draft.id ?? newId(), posting: checked.version });
  refresh();
};
// Enter goes to the button, so that posting is always a step of its own.
byId("text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  post.focus();
};
// A choice hides the button that it was made with, so the keyboard is taken on to the next thing to do.
// It stays on a button that you may well press twice, since the second press would then post.
let leadsOn = false;
document.addEventListener(
  "click",
  ({ target, detail }) => {
    leadsOn = !detail && target instanceof Element && !target.closest("#hint, #undo, #clear, #taken");
  },
  true,
);
onChoice(() => {
  if (leadsOn) byId(moveIn(draft.text) ? "post" : "list-moves").focus();
});
