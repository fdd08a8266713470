"""The `nomic` command. Each subcommand is a module here, or a plugin's entry point, and loads only when it is used."""

import os
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

import nomic
from nomic.cli import output
from nomic.model.names import did_you_mean, quoted

# No plugin can replace one of these.
_COMMANDS = (
    *("check", "state", "replay", "new", "post", "direct", "undo", "import", "answer", "tend", "moves"),
    *("actions", "analyse", "play", "autoplay", "lounge", "serve", "rules", "variants", "map"),
)

_WELCOME = """\
nomic referees Mornington Nomic. Every verdict says which rule, and why.

Get a game to try:
  nomic new game.mn --example
Validate a posted Play (add --game game.mn to check it against a position):
  nomic check "Cryer : [LV+2] Angel (NT) [Blocking Old Street]"
Render the Game State Document:
  nomic state game.mn --turn 12
Replay an annotated game:
  nomic replay game.mn

`nomic --help` lists every command."""


class _Commands(click.Group):
    # Left to itself, click gives a closed pipe and Ctrl-C the status 1, which here means "illegal".
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with output.reporting():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with output.reporting():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        from nomic.discovery.installed import entry_points

        return list(dict.fromkeys((*_COMMANDS, *entry_points("nomic.commands"))))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _built_in(cmd_name) if cmd_name in _COMMANDS else _plugin_command(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and args[0] not in _COMMANDS and args[0] not in (names := self.list_commands(ctx)):
            ctx.fail(f"No command is called {quoted(args[0])}. {did_you_mean(args[0], names)}".strip())
        return super().resolve_command(ctx, args)


def _built_in(name: str) -> click.Command:
    module = f"{name}_" if iskeyword(name) else name
    command: click.Command = import_module(f"{__name__}.{module}").command
    return command


def _plugin_command(name: str) -> click.Command | None:
    from nomic.discovery.installed import entry_points
    from nomic.engine.faults import broken

    if not (point := entry_points("nomic.commands").get(name)):
        return None
    try:
        command = point.load()
        if not isinstance(command, click.Command):
            raise TypeError("it is not a click command")
    except (Exception, SystemExit) as error:
        fault = broken(point.value, error)

        def refuse(**_: object) -> None:
            raise fault

        return click.Command(name, {"ignore_unknown_options": True, "allow_extra_args": True}, refuse, help="(broken)")
    return command


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(nomic.__version__, message="mornington-nomic %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """A referee for Mornington Nomic and other play-by-post games.

    The exit status is the verdict: 0 legal or well-formed, 1 illegal, 2 unreadable, 3 for the Referee.
    """
    if not context.invoked_subcommand:
        click.echo(_WELCOME)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Whatever goes wrong is said in words, not in a traceback."""
    if arguments is None:
        arguments = sys.argv[1:]
    output.prepare_streams()
    try:
        with output.reporting():
            try:
                cli.main(arguments, "nomic")
            except nomic.Refusal as refusal:
                output.refuse(refusal, as_json="--json" in arguments)
    except Exception as error:
        if os.environ.get("NOMIC_DEBUG"):
            raise
        output.tell(f"nomic: a fault in the referee itself: {error!a}. NOMIC_DEBUG=1 shows where.")
        sys.exit(output.FAULT)
