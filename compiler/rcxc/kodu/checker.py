"""Checks how pages and rules fit together, and makes the model of rules.py."""

from collections.abc import Iterator
from contextlib import contextmanager

from lark import Tree

from rcxc.diagnostics import CompileError, Diagnostic, Source, Span, error_at
from rcxc.kodu.parser import read_program, span_of
from rcxc.kodu.phrases import Node, PhraseChecker, part_of, tiles_of
from rcxc.kodu.rules import Page, Phrase, Rule, RuleBook, Search
from rcxc.syntax.limits import MAX_SYNTAX_ERRORS

MAX_INDENTATION = 30
MAX_RULES = 300  # About as many of the simplest rules as a brick has room for.


def check_program(source: Source) -> RuleBook:
    return Checker(source).check(read_program(source))


class Checker:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._errors: list[Diagnostic] = []
        self._warnings: list[Diagnostic] = []
        self._phrases = PhraseChecker(source, self._warnings)
        self._pages: dict[int, Page] = {}

    def check(self, program: Node) -> RuleBook:
        parts = [part for page in _subtrees(program) for part in (page, *_subtrees(page))]
        if len(parts) > MAX_RULES:
            message = f"this program is too long: the limit is {MAX_RULES} rules and pages"
            raise error_at(span_of(self._source, tiles_of(parts[MAX_RULES])[0]), message, "make it shorter")
        for node in _subtrees(program):
            with self._noting_errors():
                self._page(node)
        book = RuleBook([self._pages[number] for number in sorted(self._pages)], self._warnings)
        self._check_switches(book)
        if self._errors:
            raise CompileError(*sorted(self._errors, key=lambda error: error.span[1:])[:MAX_SYNTAX_ERRORS])
        return book

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except CompileError as error:
            self._errors += error.diagnostics

    def _page(self, node: Node) -> None:
        word, number = tiles_of(node)[:2]
        page = Page(self._phrases.page_number(number), span_of(self._source, word, number))
        if (first := self._pages.setdefault(page.number, page)) is not page:
            message = f"there is a page {page.number} already, on line {first.span.line}"
            self._errors.append(Diagnostic(page.span, message, "give each page a number of its own"))
        ancestors: list[Rule] = []  # The latest rule at each level of indentation.
        for rule_number, rule_node in enumerate(_subtrees(node), start=1):
            with self._noting_errors():
                rule = Rule(rule_number, self._phrases.span(rule_node), None, None)
                level = self._level(rule, rule_node, ancestors)
                (ancestors[level - 1].children if level else page.rules).append(rule)
                ancestors[level:] = [rule]
                self._fill(rule, rule_node, ancestors, page)

    def _level(self, rule: Rule, node: Node, ancestors: list[Rule]) -> int:
        level = sum(tile.type == "COLON" for tile in tiles_of(node))
        if level > MAX_INDENTATION:
            message = f"this rule is indented too deeply: the limit is {MAX_INDENTATION} levels"
            raise error_at(rule.span, message, "move some of the rules to another page")
        if level > len(ancestors):
            hint = (
                f"give it at most {len(ancestors)} ':'"
                if ancestors
                else "the first rule of a page takes no ':'"
            )
            raise error_at(rule.span, "this rule is indented under no rule", hint)
        if level == 0 and len(ancestors) > 1 and ancestors[-1].span.line == rule.span.line:
            message = "this rule is not indented, though the one before it on this line is"
            hint = "put ':' before its WHEN to indent it, or move it to a line of its own"
            self._warnings.append(Diagnostic(rule.span, message, hint, "warning"))
        elif level == 0 and ancestors and _indentation(rule.span) > _indentation(ancestors[0].span) >= 0:
            message = "spaces do not indent a rule, so this one does not depend on the rule above"
            hint = "put ':' before its WHEN to indent it, or line it up with that rule"
            self._warnings.append(Diagnostic(rule.span, message, hint, "warning"))
        return level

    def _fill(self, rule: Rule, node: Node, ancestors: list[Rule], page: Page) -> None:
        if condition := part_of(node, "condition"):
            rule.condition = self._phrases.check(condition, _found_thing(ancestors))
        if action := part_of(node, "action"):
            it = _found_thing(ancestors)
            rule.action = self._phrases.check(action, it)
            if rule.action.manner == "toward" and it:
                conditions = [member.condition for member in ancestors if member.condition]
                # A search cannot wait until the thing is found, nor for a timer's single frame.
                lasting = [c for c in conditions if c.head != "timer" and _finds(c) != it]
                page.searches.append(Search(it, tuple(lasting), rule.span))

    def _check_switches(self, book: RuleBook) -> None:
        reached = {page.number for page in book.pages[:1]}
        for switch in book.phrases("switch_to_page"):
            assert switch.amount is not None
            number = switch.amount.fixed
            reached.add(number)
            if number not in self._pages:
                hint = (
                    f"add 'PAGE {number}'; these can stand here: {', '.join(map(str, sorted(self._pages)))}"
                )
                self._errors.append(Diagnostic(switch.span, f"there is no page {number}", hint))
        for page in book.pages:
            if page.number not in reached:
                message = f"no rule switches to page {page.number}, so it never runs"
                hint = f"add a rule that ends in 'DO switch_to_page {page.number}'"
                self._warnings.append(Diagnostic(page.span, message, hint, "warning"))


def _subtrees(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def _indentation(span: Span) -> int:
    """How far from the left edge a rule starts, or -1 if it is not the first thing on its line."""
    before = span.text[: span.column]
    return -1 if before.strip() else len(before.expandtabs(4))


def _finds(condition: Phrase | None) -> str | None:
    is_finding = condition and condition.head in ("see", "bump") and not condition.is_negated
    return condition.thing if condition and is_finding else None


def _found_thing(ancestors: list[Rule]) -> str | None:
    """What the innermost condition that looks at the floor has found there."""
    return next(filter(None, (_finds(rule.condition) for rule in reversed(ancestors))), None)
