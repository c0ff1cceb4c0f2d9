"""What people bring from other languages and from word processors, and what to write instead."""

FOREIGN_OPERATORS = {
    "&&": "write 'and'",
    "||": "write 'or'",
    "++": "write '+= 1', as a statement of its own",
    "--": "write '-= 1', as a statement of its own",
    "===": "write '=='",
    "!==": "write '!='",
    "<>": "write '!='",
    "=>": "write '>='",
    "=<": "write '<='",
    "=!": "write '!=' to compare, or '= not' to assign the opposite",
    "::": "write one ':' to open a block, or '.' to reach into something",
    "/*": "start each line of a comment with '#'",
}
# What starts a line in other languages.
FOREIGN_WORDS = {
    word: hint
    for words, hint in {
        "elseif elsif": "write 'elif'",
        "function func fn void sub task define": "define a function with 'def name():'",
        "var let const int bool float long char": "a variable needs no declaration: write 'name = value'",
        "switch": "write 'match value:', with an indented 'case' for each choice",
        "do repeat until loop forever foreach": "write 'while condition:' or 'for i in range(n):'",
        "when page": "a program of Kodu rules belongs in a file whose name ends in .kodu",
    }.items()
    for word in words.split()
}
STRAY_CHARACTERS = {
    character: hint
    for characters, hint in {
        "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb\u00b4": "use straight quotes: \" or '",
        "\u2010\u2011\u2012\u2013\u2014\u2212": "write '-'",
        "\u00d7\u00b7": "write '*'",
        "\u00f7": "write '//'",
        "\u2264": "write '<='",
        "\u2265": "write '>='",
        "\u2260": "write '!='",
        "\u00b2\u00b3": "write a power with '**'",
        "!": "write 'not' for the opposite, and '!=' for 'is not equal to'",
        "?": "to choose between two values, write 'a if condition else b'",
        "\\": "to continue a line, make '\\' its very last character, or use brackets",
        "`": "remove it; if the program was copied from a page, leave out the lines of backticks",
    }.items()
    for character in characters
}
