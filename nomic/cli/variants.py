"""nomic variants"""

import click

from nomic.cli import output
from nomic.game.rulebook import installed_variants
from nomic.model.names import listed
from nomic.model.section import Section


@click.command("variants", epilog="Example: nomic variants")
@output.json_option
def command(as_json: bool) -> None:
    """List the installed Variants and other games."""
    variants = installed_variants()
    if as_json:
        output.print_json({"variants": variants})
        return
    rows = []
    for variant in variants:
        about = f"{variant['name']}. {variant['summary']}"
        if "*" in variant["conflicts"]:
            about += " Played alone."
        elif variant["conflicts"]:
            about += f" Not with {listed(variant['conflicts'], 'or')}."
        rows.append((variant["id"], variant["section"], variant["fault"] or about))
    output.print_document([Section("", rows, ("Id", "Section", "Variant"))])
    output.print_warnings(warning for variant in variants for warning in variant["warnings"])
