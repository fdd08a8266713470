"""nomic rules"""

import click

from nomic.cli import inputs, output
from nomic.game.loading import start_of
from nomic.game.rule_search import narrowed, with_its_variant
from nomic.game.rulebook import rulebook
from nomic.model.section import Section
from nomic.views import rules as views


@click.command("rules", epilog="Example: nomic rules 1.10.1")
@click.argument("rule", nargs=-1)
@output.variant_option
@output.map_option
@click.option("--game", "file", metavar="FILE", type=click.Path(), help="The rules of this game, house rules included.")
@click.option("--actions", is_flag=True, help="Print the table of Actions.")
@click.option("--keys", is_flag=True, help="List every figure that @amend can change.")
@output.json_option
def command(
    rule: tuple[str, ...],
    variants: tuple[str, ...],
    map: str,
    file: str | None,
    actions: bool,
    keys: bool,
    as_json: bool,
) -> None:
    """List the rules in force, with their provenance.

    RULE is a rule's number, a section's, or words to search for.
    """
    if file and (variants or map):
        raise click.UsageError(f"Give --game or {'--variant' if variants else '--map'}, not both.")
    book = rulebook(inputs.open_game(file, as_json) if file else start_of(output.variant_names(variants), map))
    if query := " ".join(rule):
        book = narrowed(book if file or variants or map else with_its_variant(book, query), query)
    if as_json:
        output.print_json(book)
        return
    if actions or keys:
        tables = views.action_table(book["actions"]) if actions else []
        if keys:
            tables.append(views.key_list(book["keys"]))
        output.print_document(tables)
    elif query:
        output.print_document(views.one_rule(each) for each in book["rules"])
    else:
        more = "`nomic rules NUMBER` shows one rule."
        if book["actions"]:
            more += " `--actions` lists the Actions, and `--keys` the figures that @amend takes."
        output.print_document([views.rule_list(book["rules"]), Section("", [(more,)])])
    output.print_warnings(warning["message"] for warning in book["warnings"])
