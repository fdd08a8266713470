"""Section 3: the rulesets as they stand on a Map other than London's."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import tomli

from nomic.engine.variant import Text
from nomic.model.bundled import bundled
from nomic.model.city import City
from nomic.model.frozen_map import FrozenMap
from nomic.model.rules import Figure
from nomic.model.verdict import Refusal, unreadable

LACKING = "3.0.c"


@cache
def _table() -> dict[str, Any]:
    return tomli.loads(bundled("nomic_rulesets", "cities.toml"))


def only_in_london(name: str, why: str, city: City) -> Refusal:
    return unreadable(f"{name} {why}, so it cannot be played on the Map of {city.title} (3.0.d).", "Leave one out.")


def for_city(texts: Sequence[Text], city: City) -> list[Text]:
    """`texts` are Vanilla's and then the Variants'. Raises `Refusal` for a Variant that cannot travel."""
    stations = {station.name for station in city.stations}
    for text in texts[1:]:
        if any(_is_foreign(figure, stations) for figure in text.figures.values()):
            raise only_in_london(text.heading.name, "names Stations of London", city)
    vanilla, say = texts[0], _rewording(city)
    lacking = [ref for feature, refs in _table()["needs"].items() if not _has(city, feature) for ref in refs]
    for key, refs in _table()["needs-stations"].items():
        if _is_foreign(vanilla.figures[key], stations):
            lacking += refs
    clauses = {**vanilla.clauses, LACKING: vanilla.clauses[LACKING]._replace(suspends=tuple(lacking))}
    vanilla = vanilla._replace(
        clauses=clauses, figures={**vanilla.figures, **_figures(vanilla.figures, city, stations)}
    )
    return [_reworded(text, say) for text in (vanilla, *texts[1:])]


def _has(city: City, feature: str) -> bool:
    return {
        "circle": bool(city.circle),
        "river": bool(city.river),
        "zones": any(station.zones for station in city.stations),
        "construction": any(line.construction for line in city.lines),
        "one-way": any(line.one_way for line in city.lines),
    }[feature]


def _is_foreign(figure: Figure, stations: set[str]) -> bool:
    """Paris has a Temple, which is not one of London's Holy Stations. So a list holds whole or not at all."""
    if figure.kind in ("station", "stations"):
        return not stations.issuperset([figure.value] if figure.kind == "station" else figure.value)
    return figure.kind == "map"


def _figures(figures: Mapping[str, Figure], city: City, stations: set[str]) -> dict[str, Figure]:
    """Lists of London's Stations are emptied, and Manoeuvres and Passes that need them are taken out of the game."""
    changed, gone = {}, []
    for key, figure in figures.items():
        thing, _, part = key.rpartition(".")
        if figure.kind == "stations" and _is_foreign(figure, stations):
            changed[key] = figure._replace(value=(), provenance="house", evidence="")
            if key.startswith("manoeuvre."):
                gone.append(thing)
        zone = re.fullmatch(r"Zone (\w+) Pass", figure.value) if part == "name" else None
        if zone and not any(zone[1] in station.zones for station in city.stations):
            gone.append(thing)
    for thing in gone:
        changed[f"{thing}.repealed"] = Figure(f"{thing}.repealed", True, "flag", LACKING, "house", "", "vanilla")
    return changed


def _rewording(city: City) -> Callable[[str], str]:
    words = {
        old: new.format(goal=city.goal, centre=city.centre, river=city.river or "the river")
        for old, new in _table()["words"].items()
    }
    pattern = re.compile("|".join(r"\bMC\b" if old == "MC" else re.escape(old) for old in words))
    return lambda text: pattern.sub(lambda found: words[found[0]], text)


def _reworded(text: Text, say: Callable[[str], str]) -> Text:
    return text._replace(
        heading=text.heading._replace(aim=say(text.heading.aim)),
        clauses={
            ref: clause if ref.startswith("3") else clause._replace(title=say(clause.title), text=say(clause.text))
            for ref, clause in text.clauses.items()
        },
        summaries=FrozenMap({id: say(said) for id, said in text.summaries.items()}),
        glossary=FrozenMap({term: say(meaning) for term, meaning in text.glossary.items()}),
    )
