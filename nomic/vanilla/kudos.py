"""Rule 0.9.4: applause. Taking a Bow needs only its row."""

from nomic.plugin import Turn, hookimpl


@hookimpl
def check_form(turn: Turn) -> None:
    for played in turn.judged:
        if played.id == "applauding" and played["player"] == turn.mover:
            turn.forbid("0.9.4/other", "Applause is for another Player.", "Try [Taking a Bow].", span=played.span)
