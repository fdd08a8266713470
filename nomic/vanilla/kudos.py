"""Rule 0.9.4: applause. Taking a Bow needs only its row."""

from nomic.plugin import Action, Turn, hookimpl, suggest


@hookimpl
def check_form(turn: Turn) -> None:
    for played in turn.judged:
        if played.id == "applauding" and played["player"] == turn.mover:
            hint = suggest("Try {}.", Action("taking-a-bow"), instead=True)
            turn.forbid("0.9.4/other", "Applause is for another Player.", hint, span=played.span)
