"""nomic replay"""

import click

import nomic
from nomic.cli import inputs, output
from nomic.model.names import counted, listed
from nomic.views.data import answer_data, problem_data
from nomic.views.verdicts import verdict_lines


@click.command("replay", epilog="Example: nomic replay game.mn --keep-going")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--keep-going", is_flag=True, help="Report each bad Play and skip it, rather than stop at the first.")
@click.option("--html", type=click.Path(), metavar="OUT", help="Also write the game as one web page, with its map.")
@output.json_option
def command(file: str, keep_going: bool, html: str | None, as_json: bool) -> None:
    """Judge and show every Turn of a record, with its Notes."""
    result = inputs.replay_file(file, keep_going)
    game = result.game
    if html is not None:
        from nomic.cli.page import write_page

        write_page(result, summary(result), file, html)
    if as_json:
        data = answer_data(result.verdict, game.turns if game else (), inputs.state_of(game))
        refusals = [
            {
                "verdict": ruling.outcome,
                "turn": ruling.number or None,
                "buzzable": ruling.buzzable,
                "problems": list(map(problem_data, ruling.problems)),
            }
            for ruling in result.rulings
            if not ruling
        ]
        output.print_json(data | {"refusals": refusals})
    else:
        if game and game.title:
            output.say(game.title, "strong")
        lines = (line for ruling in result.rulings for line in verdict_lines(ruling, file))
        output.print_lines(lines, game.colours() if game else None)
        output.say(summary(result), "strong")
        if html is not None:
            output.say(f"Wrote {html}.")
    output.leave(result.verdict)


def summary(result: nomic.Replay) -> str:
    game = result.game
    if not game:
        return "Nothing was replayed."
    faults = sum(not ruling for ruling in result.rulings)
    turns = counted(sum(map(bool, game.turns)), "Turn")
    if game.is_fragment:
        return f"A fragment: {turns} well-formed, {faults} refused. The position was not checked."
    told = f"{turns} legal, {faults} refused."
    if game.winners:
        return f"{told} Won by {listed(game.winners)}."
    return f"{told} {game.to_play} is to play." if game.to_play else told
