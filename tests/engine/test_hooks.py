"""pluggy makes the calls, as its own manual says that it does."""

import pluggy
import pytest
from support import BALHAM, PLAIN, game, verdict

from nomic.plugin import hookspecs
from nomic.referees import referee_for


def named(id):
    return PLAIN.replace('"odd"', f'"{id}"').replace("X1", id.upper())


def saying(id, options=""):
    return named(id) + f"@hookimpl({options})\ndef states_of_play(): return ['Said by {id}.']"


def states(variants):
    section = next(each for each in game(f"@variants {variants}", BALHAM).sections() if each.title == "States of Play")
    return [line for (line,) in section.rows]


def test_every_call_goes_through_pluggy(monkeypatch):
    called, call = [], pluggy.HookCaller.__call__
    monkeypatch.setattr(
        pluggy.HookCaller, "__call__", lambda hook, **args: called.append(hook.name) or call(hook, **args)
    )
    game(BALHAM, "Rushton : [LV+1] Clapham Common")
    assert {"check_form", "check_play", "terrain", "collect", "settle"} <= set(called)


def test_vanilla_comes_first_and_then_the_variants_by_id(install):
    for id in "ba":
        install(id, saying(id))
    assert states("b, a")[-2:] == ["Said by a.", "Said by b."]


def test_tryfirst_and_trylast(install):
    for id, options in (("a", "trylast=True"), ("b", ""), ("c", "tryfirst=True")):
        install(id, saying(id, options))
    lines = states("a, b, c")
    assert (lines[0], *lines[-2:]) == ("Said by c.", "Said by b.", "Said by a.")


@pytest.mark.parametrize(
    "wrapper",
    [
        "@hookimpl(wrapper=True)\ndef states_of_play(): return [[line.upper() for line in lines] for lines in (yield)]",
        "@hookimpl(hookwrapper=True)\ndef states_of_play():\n  got = yield\n  got.force_result([[line.upper() for line in lines] for lines in got.get_result()])",
    ],
)
def test_a_wrapper_may_change_the_answers(install, wrapper):
    install("odd", PLAIN + wrapper)
    assert "THE BRIDGES ARE DOWN." in states("odd")


def test_a_wrapper_meets_a_refusal_as_an_exception_and_may_pardon_it(install):
    pardon = "@hookimpl(wrapper=True)\ndef check_play(turn):\n  try: return (yield)\n  except Refusal as no: turn.remark(no.problems[0].rule)"
    install("odd", PLAIN + pardon)
    assert game("@variants odd", BALHAM).check("Garden : Pass").remarks == ("1.3.2",)


def test_every_plugins_refusal_is_collected(install):
    for id in "ab":
        install(id, named(id) + f"@hookimpl\ndef check_play(turn): raise turn.illegal('{id.upper()}', 'No.')")
    install("c", named("c") + "@hookimpl(wrapper=True)\ndef check_play(): return (yield)")
    for variants in ("a, b", "a, b, c"):
        problems = verdict(f"@variants {variants}", BALHAM, "Garden : Pass").problems
        assert [problem.rule for problem in problems] == ["1.3.2", "A", "B"]


def test_a_check_may_give_an_argument_a_default(install):
    install("a", named("a") + "@hookimpl\ndef check_arrival(turn, place=None): raise turn.illegal('A', 'No.')")
    assert [each.rule for each in verdict("@variants a", BALHAM, "Rushton : Clapham South").problems] == ["A"]


def test_each_of_vanillas_chapters_is_heard():
    problems = verdict(BALHAM, "Rushton : [Applauding Rushton] [Game Time: +0900] Pass").problems
    assert [problem.rule for problem in problems] == ["1.13.1", "0.9.4"]


def test_an_optional_hook_that_is_unknown_harms_no_game(install, run):
    install("odd", PLAIN + "@hookimpl(optionalhook=True)\ndef of_the_future(turn): pass")
    assert "No Station" in verdict(BALHAM, "Rushton : Narnia").problems[0].message
    assert verdict("@variants odd", BALHAM, "Rushton : Pass")
    assert "odd has the optional hook of_the_future" in run("variants").out


def test_tracing(install, run, monkeypatch):
    monkeypatch.setenv("NOMIC_TRACE", "1")
    assert "check_form [hook]" in run("check", "Rushton : Pass").err


def test_monitoring():
    seen = []
    undo = referee_for((), 1).hooks.manager.add_hookcall_monitoring(lambda name, *_: seen.append(name), lambda *_: None)
    game(BALHAM, "Rushton : Pass")
    undo()
    assert "end_turn" in seen


def test_each_hook_that_answers_has_its_answer_checked():
    from nomic.engine.answers import HOOK_ANSWERS

    hooks = {
        name: hook.__annotations__["return"] for name, hook in vars(hookspecs).items() if hasattr(hook, "nomic_spec")
    }
    assert {name for name, answer in hooks.items() if answer not in ("None", "bool | None")} == set(HOOK_ANSWERS)
