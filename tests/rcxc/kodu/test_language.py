"""Reading and checking Kodu text. Nothing is built here."""

import ast
import re
from random import Random

import pytest

from rcxc.diagnostics import CompileError
from rcxc.kodu.checker import MAX_INDENTATION, MAX_RULES
from tests.rcxc.kodu.programs import SAMPLE, checked, code_of, python_of, random_program


def errors_of(text):
    with pytest.raises(CompileError) as caught:
        checked(text)
    return caught.value


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("apple", "apples").replace("tree", "Trees").replace("see", "sees"),
        lambda text: text.replace("towards", "toward"),
        lambda text: text.replace('"Yum"', "\u201cYum\u201d"),
        lambda text: text.replace('"Yum"', "\u2018Yum\u2019"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace(" ", "\n"),
        lambda text: text.replace(" ", "\t\u00a0\u200b").replace("\n", "  # it's a note\n"),
        lambda text: text.replace(": WHEN", "    :WHEN").replace("PAGE ", "PAGE"),
        lambda text: text.replace("red apple", "apple").replace("green tree", "green"),
    ],
)
def test_spelling_makes_no_difference(respell):
    assert code_of(respell(SAMPLE)) == code_of(SAMPLE)


@pytest.mark.parametrize(
    ("rule", "python"),
    [
        ("WHEN timer 1 seconds DO score 1 points", "score += 1"),
        ("WHEN timer 0.25 DO", "Timer(250)"),
        ("WHEN timer 2 minutes DO", "Timer(120000)"),
        ("WHEN timer 1 second random 3 seconds DO", "Timer(1000, random=3000)"),
        ("WHEN DO say random 6", "print(randint(1, 6))"),
        ("WHEN DO say 6 random", "print(randint(1, 6))"),
        ("WHEN DO say random", "print(randint(1, 5))"),
        ("WHEN DO subtract 10 random 3 points", "score -= randint(11, 13)"),
        ("WHEN DO say -7", "print(-7)"),
        ("WHEN not scored above 3 DO", "if scored <= 3:"),
        ("WHEN DO score random points", "score += randint(1, 5)"),
        ("WHEN scored 3 points below DO", "if scored < 3:"),
        (
            "WHEN see rock DO : WHEN not bump it DO move toward slowly",
            "move_toward(Thing.ROCK, Speed.SLOWLY)",
        ),
        ("WHEN bump tree DO drop it", "kodu.drop()"),
        ("WHEN bump DO move away", "kodu.move_backward()"),
        ("WHEN got DO : WHEN see tree DO move toward", "if kodu.has_got() and not kodu.sees(Thing.TREE):"),
        ('WHEN DO play "Buzz"', "kodu.play(4)"),
        ("WHEN DO say 'it's me'", "kodu.chirp(7)"),
    ],
)
def test_meaning_of_tiles(rule, python):
    assert python in python_of(f"PAGE 1 {rule}")


@pytest.mark.parametrize(
    ("rule", "message", "hint"),
    [
        ("WHEN see ^aple DO move", "there is no tile 'aple'", "did you mean 'apple'? these can stand here:"),
        ("WHEN ^smell DO", "there is no tile 'smell'", "not, see, bump, got, timer, scored, DO"),
        ("WHEN DO ^dance", "no tile", "move, turn, grab, drop, say"),
        ("WHEN DO ^switch to page 1", "no tile", "did you mean 'switch_to_page'?"),
        ("WHEN ^score 6 DO", "'score' cannot stand here", "did you mean 'scored'?"),
        ("WHEN bump ^and got DO", "no tile", "indented with ':'; these can stand here:"),
        ("WHEN DO move ^left", "'left' cannot stand here", "forward, wander, toward, away"),
        ("WHEN DO ^turn", "something is missing after 'turn'", "left, right"),
        ("WHEN ^timer DO", "something is missing after 'timer'", "a number, random"),
        ("WHEN ^bump\nWHEN DO", "DO is missing after 'bump'", "apple, tree, rock"),
        ("WHEN see apple ^move toward", "'move' cannot stand here", "DO"),
        ("WHEN DO drop ^DO grab", "'DO' cannot stand here", "WHEN"),
        ("WHEN see apple ^far DO", "cannot use 'far': its light sensors see only the floor", "close"),
        ("WHEN DO move ^North", "cannot use 'North': it has no compass", "forward"),
        ("WHEN see ^green apple DO", "cannot tell a green apple", "red apple, green tree, blue rock"),
        ("WHEN see ^it DO", "'it' stands for nothing", "apple"),
        ("WHEN not see apple DO ^move toward", "nothing to move toward", "apple, tree, rock"),
        ("WHEN DO move quickly forward ^slowly", "two speeds", "keep one"),
        ('WHEN DO say ^"Yum', "never closed", "quotation mark"),
        ("WHEN DO say ^32768", "from -32768 to 32767", "whole number"),
        ("WHEN DO score ^1.5", "in whole numbers", "whole number"),
        ("WHEN DO say ^" + "9" * 5000, "too long", "32767"),
        ("WHEN DO say random ^0", "'random' draws from 1", "range"),
        ("WHEN DO play ^9", "sounds are numbered from 0 to 5", "range"),
        ("WHEN timer ^0 seconds DO", "from 0.1 seconds to 500 minutes", "range"),
        ("WHEN ^timer random 6 minutes DO", "fixed number of seconds", "random"),
        ("WHEN DO ^switch_to_page 3", "there is no page 3", "these can stand here: 1"),
        ("^: WHEN DO", "indented under no rule", "takes no ':'"),
        ("WHEN DO ^:: WHEN DO", "indented under no rule", "at most 1"),
        ("^PAGE 1", "there is a page 1 already, on line 1", "number of its own"),
        ("PAGE ^0", "pages are numbered from 1", "range"),
    ],
    ids=lambda text: text[:30],
)
def test_errors_point_at_the_tile_and_say_what_fits(rule, message, hint):
    (error,) = errors_of("PAGE 1\n" + rule.replace("^", "")).diagnostics
    assert (error.span.line, error.span.column) == (2, rule.index("^"))
    assert message in error.message
    assert hint in error.hint


def test_a_whole_message():
    assert str(errors_of("PAGE 1\nWHEN bump DO turn lfet\n")) == (
        "robot.kodu:2:19: error: there is no tile 'lfet'\n"
        "    2 | WHEN bump DO turn lfet\n"
        "      |                   ^^^^\n"
        "hint: did you mean 'left'? these can stand here: left, right, quickly, slowly"
    )


@pytest.mark.parametrize("text", ["", "# Nothing yet.\n", "WHEN DO move", "import rcx"])
def test_a_program_starts_with_a_page(text):
    assert "PAGE 1" in errors_of(text).hint


@pytest.mark.parametrize(
    "rules",
    [
        ("WHEN DO fly", "WHEN DO", "WHEN see far DO"),
        ("WHEN DO switch_to_page 2", "WHEN DO", "WHEN see it DO"),
    ],
)
def test_several_errors_in_one_run(rules):
    assert [error.span.line for error in errors_of("\n".join(["PAGE 1", *rules])).diagnostics] == [2, 4]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("PAGE 1\nPAGE 2", "no rule switches to page 2"),
        ('PAGE 1\nWHEN DO play "tada.wav"', "no such sound"),
        ("PAGE 1 WHEN bump DO\n: WHEN DO say 1 WHEN DO say 2", "this rule is not indented"),
    ],
)
def test_warnings(text, warning):
    (found,) = checked(text).warnings
    assert (found.severity, found.span.line) == ("warning", 2)
    assert warning in found.message
    assert not checked(SAMPLE).warnings


def test_spaces_that_look_like_indentation_get_a_warning():
    (found,) = checked("PAGE 1\n  WHEN bump DO\n: WHEN DO say 1\n  WHEN got DO\n\tWHEN DO say 2").warnings
    assert (found.span.line, "spaces do not indent" in found.message) == (5, True)


def test_limits():
    def nested(levels):
        return "PAGE 1\n" + "".join(f"{':' * level} WHEN bump DO say 1 once\n" for level in range(levels + 1))

    assert ast.parse(python_of(nested(MAX_INDENTATION)))
    assert "the limit is 30" in errors_of(nested(MAX_INDENTATION + 1)).message
    assert "the limit is 300" in errors_of("PAGE 1\n" + "WHEN DO\n" * 20 * MAX_RULES).message


def test_spoken_text_never_becomes_code():
    def tree_for(text):
        return ast.dump(ast.parse(python_of(f'PAGE 1 WHEN bump DO say "{text}"')))

    assert tree_for("\\\x0c\x85\u2028''' {{ 7 }} print(1) \\") == tree_for("a harmless sentence")


def test_generated_and_damaged_programs_give_python_or_a_message():
    random, refused = Random(5), 0
    for round_number in range(200):
        text = random_program(random, rules=4)
        ast.parse(python_of(text))
        words = re.split("( )", text)
        words[random.randrange(len(words))] = random.choice([*words, '"', "\n", "é", "-", "1e9", ":"])
        try:
            ast.parse(python_of("".join(words)))
        except CompileError as error:
            refused += 1
            assert error.hint, round_number
    assert 50 < refused < 200
