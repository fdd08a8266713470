"""The order of Lines that share track. They keep it while they run together, and by choice part without crossing."""

from cmath import phase
from collections.abc import Iterator
from functools import cmp_to_key, partial

from nomic.model.scene import Stroke
from nomic.views.network import Network

Step = tuple[str, str]


def lanes(network: Network) -> Iterator[tuple[Step, list[Stroke]]]:
    """Each stretch, one way along it, with its Strokes from left to right."""
    for step in _steps(network):
        strokes = {stroke.line: stroke for stroke in network.stretches[frozenset(step)]}
        order = sorted(sorted(strokes), key=cmp_to_key(partial(_compare, network, step)))
        yield step, [strokes[line] for line in order]


def _steps(network: Network) -> Iterator[Step]:
    """Stretches that two Lines run through together are taken head to tail, so that left stays left."""
    seen = set()
    for first, *_ in network.stretches.values():
        waiting = [(first.one, first.other)]
        while waiting:
            start, end = step = waiting.pop()
            if frozenset(step) in seen:
                continue
            seen.add(frozenset(step))
            yield step
            joining = [(end, site) for site in network.neighbours[end]]
            joining += [(site, start) for site in network.neighbours[start]]
            waiting += [other for other in joining if len(network.lines(*step) & network.lines(*other)) > 1]


def _compare(network: Network, step: Step, one: str, other: str) -> int:
    parting = _parting(network, step, one, other) or -_parting(network, (step[1], step[0]), one, other)
    return (parting > 0) - (parting < 0)


def _parting(network: Network, step: Step, one: str, other: str) -> float:
    """Negative if `one` goes off to the left of `other` when they part, and 0 if they never do."""
    seen = set()
    while step not in seen:
        seen.add(step)
        mine, theirs = _onward(network, step, one), _onward(network, step, other)
        if not mine or not theirs:
            break
        if mine != theirs:
            return _turn(network, step, mine) - _turn(network, step, theirs)
        step = step[1], mine
    return 0


def _onward(network: Network, step: Step, line: str) -> str | None:
    """The next Site on a Line. At a fork it is the one most nearly straight on."""
    start, end = step
    sites = [site for site in network.neighbours[end] if site != start and line in network.lines(end, site)]
    return min(sites, key=lambda site: abs(_turn(network, step, site)), default=None)


def _turn(network: Network, step: Step, site: str) -> float:
    start, end = step
    return phase(network.heading(end, site) / -network.heading(end, start))
