"""Names, codes and colours that a Map can use, from whatever a feed has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from colorsys import hls_to_rgb
from itertools import chain, count

from nomic.engine.map_file import is_fit_name
from nomic.gtfs.stops import Stop
from nomic.gtfs.timetable import Route
from nomic.model import limits
from nomic.model.names import fold_space, name_key

_STAND_INS = str.maketrans(
    {";": ",", ":": " ", "[": "(", "]": ")", "{": "(", "}": ")", '"': "'", "@": " at ", "|": "/", "#": " "}
)
_PALEST = 0.85


def printable(text: str) -> str:
    return fold_space(unicodedata.normalize("NFC", "".join(filter(str.isprintable, fold_space(text)))))


def fit_name(text: str, otherwise: str) -> str:
    """The nearest thing to this text that cannot be misread in a Play, or end a string in the file."""
    name = re.sub("''+", "'", fold_space(printable(text).translate(_STAND_INS)))
    name = name.lstrip("> ")[: limits.PLACE_NAME].rstrip()
    return name if is_fit_name(name) else otherwise


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def station_names(lines: Mapping[Stop, Sequence[str]], neighbours: Mapping[Stop, set[Stop]]) -> dict[Stop, str]:
    """Stations of one name are told apart by a Line, or else by a neighbour, or else by a number."""
    plain = {stop: fit_name(stop.name, fit_name(f"Station {stop.id}", "Station")) for stop in sorted(lines)}

    def longer(stop: Stop, ending: str) -> str:
        return fit_name(f"{plain[stop][:45]} {ending[:30]}", plain[stop])

    names: dict[Stop, str] = {}
    taken = set()
    for offers in (
        plain,
        {stop: longer(stop, f"on {lines[stop][0]}") for stop in plain},
        {stop: longer(stop, f"near {plain[min(neighbours[stop])]}") for stop in plain},
    ):
        uses = Counter(name_key(offers[stop]) for stop in plain if stop not in names)
        for stop, name in offers.items():
            if stop not in names and uses[name_key(name)] == 1 and name_key(name) not in taken:
                names[stop] = name
                taken.add(name_key(name))
    for stop in plain:
        if stop not in names:
            names[stop] = next(name for number in count(1) if name_key(name := longer(stop, str(number))) not in taken)
            taken.add(name_key(names[stop]))
    return names


def line_codes(routes: Iterable[Route]) -> dict[Route, str]:
    """A route whose own name will do as a code has first claim to it."""
    codes: dict[Route, str] = {}
    taken = set()
    for route in sorted(routes, key=lambda route: _code(route) != route.short_name.upper()):
        wanted = _code(route)
        joint = "X" if wanted[:2][-1].isdigit() else ""
        numbered = (f"{wanted[:2]}{joint}{number}"[-5:] for number in count(2))
        codes[route] = next(code for code in chain([wanted], numbered) if name_key(code) not in taken)
        taken.add(name_key(codes[route]))
    return codes


def _code(route: Route) -> str:
    for name in (route.short_name, route.long_name, route.id):
        words = re.findall("[A-Z0-9]+", without_accents(name).upper())
        words = [word for word in words if word not in ("LINE", "LINEA", "LIGNE", "LINIE", "THE")]
        if 0 < len("".join(words)) <= 5:
            return "".join(words)
        if len(words) == 1:
            return str(words[0][:3])
        if words:
            return "".join(word if word.isdigit() else word[0] for word in words)[:4]
    return "L"


def line_colours(routes: Iterable[Route]) -> dict[Route, str]:
    """The feed's own, darkened if it is too pale. White, or none, gives way to a hue far from the last one chosen."""
    colours = {}
    spares = (hls_to_rgb((0.6 + 0.382 * number) % 1, 0.42, 0.75) for number in count())
    for route in routes:
        given = route.colour.removeprefix("#")
        parts = (
            tuple(part / 255 for part in bytes.fromhex(given)) if re.fullmatch("[0-9a-fA-F]{6}", given) else (1,) * 3
        )
        if min(parts) > _PALEST:
            parts = next(spares)
        lightness = 0.299 * parts[0] + 0.587 * parts[1] + 0.114 * parts[2]
        shade = 0.75 / lightness if lightness > _PALEST else 1
        colours[route] = "#" + bytes(round(255 * part * shade) for part in parts).hex()
    return colours
