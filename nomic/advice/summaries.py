"""What can be said of each Action whatever the position."""

import re
from collections.abc import Sequence

from nomic.engine.payment import discounted
from nomic.engine.table import Table
from nomic.engine.variant import Plugin
from nomic.model.listing import ListedAction
from nomic.model.phrase import Vocabulary


def unfilled(plugins: Sequence[Plugin], table: Table, vocabulary: Vocabulary) -> list[ListedAction]:
    """An Action that no ruleset sums up, or whose rule has been reworded, has the first sentence of its rule."""
    rules, found = table.rules, []
    summaries = {id: line for plugin in plugins for id, line in plugin.text.summaries.items()}
    for id, row in rules.actions.items():
        if row.lost:
            continue
        clause = rules.clauses[row.rule]
        summary = summaries.get(id)
        if not summary or f"rule.{row.rule}.text" in rules.amendments:
            summary = re.split(r"(?<=[.!?])\s", clause.text.strip())[0]
        cost, _ = discounted(table, row, row.cost)
        phrase = f"[{vocabulary.usage(vocabulary.wordings[id][0])}]"
        found.append(ListedAction(id, phrase, row.phase, summary, clause.number, cost.codes() if cost else ""))
    return found
