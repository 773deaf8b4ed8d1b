"""Any text as ASCII that pdflatex sets with no package."""

import unicodedata

from packsum.terminal import code_point

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_GREEK = zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True)
_LETTERS = zip("ßæÆœŒøØłŁ", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L"], strict=True)
_COMMANDS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # Braces keep these from joining a ligature, or the `\\` that ends the row before.
    **{character: f"{{{character}}}" for character in "[]*-'"},
    **{character: f"$\\{name}$" for character, name in _GREEK},
    **{character: f"\\{name}{{}}" for character, name in _LETTERS},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "\N{DAGGER}": r"$\dagger$",
    "\N{DOUBLE DAGGER}": r"$\ddagger$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{EN DASH}": "{--}",
    "\N{EM DASH}": "{---}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "{'}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str, between: str = "") -> str:
    """A character that LaTeX's own fonts lack is given as its code point."""
    return between.join(map(_character, unicodedata.normalize("NFC", text)))


def wrapped(text: str, width: str, marks: str = "") -> str:
    """In a box of this `width`, where a line may end after any character. `marks` are LaTeX."""
    breakable = escape(text, between=r"\penalty500{}")
    return rf"\parbox[t]{{{width}}}{{\raggedright {breakable}{marks}\strut}}"


def _character(character: str) -> str:
    if character in _COMMANDS or " " <= character <= "~":
        return _COMMANDS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return f"{{{code_point(character)}}}"
