"""The lessons' formulas as MathML, which a browser shows at once and a scene can hold.

Between $ signs, or $$ for a line of its own, they are written as in TeX, but with symbols as
themselves: {groups}, _ and ^, \\frac{above}{below}, \\{ and \\}, and \\word for an upright word.
"""

import re
from html import escape

_TOKEN = re.compile(r"\\[a-z]+|\\.|\d+|\S")
_SCRIPTS = {"_": "msub", "^": "msup", "_^": "msubsup"}


def _atom(tokens: list[str]) -> str:
    token = tokens.pop(0)
    text = escape(token.lstrip("\\"))
    if token == "{":
        return _group(tokens)
    if token == r"\frac":
        return f"<mfrac>{_atom(tokens)}{_atom(tokens)}</mfrac>"
    if text.isalpha():
        return f"<mi>{text}</mi>" if token == text else f"<mtext>{text}</mtext>"
    if text in "()[]{}‖∂∇\N{DOWN TACK}":  # These take no room of their own.
        return f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
    return f"<mn>{text}</mn>" if text.isdigit() else f'<mo stretchy="false">{text}</mo>'


def _group(tokens: list[str]) -> str:
    """Takes the tokens up to the closing brace."""
    parts = []
    while tokens[0] != "}":
        part, marks = _atom(tokens), ""
        while tokens[0] in _SCRIPTS:
            marks += tokens.pop(0)
            part += _atom(tokens)
        parts.append(f"<{_SCRIPTS[marks]}>{part}</{_SCRIPTS[marks]}>" if marks else part)
    tokens.pop(0)
    return f"<mrow>{''.join(parts)}</mrow>"


def formula(source: str, display: str = "block") -> str:
    return f'<math display="{display}">{_group([*_TOKEN.findall(source), "}"])}</math>'


def prose(text: str) -> str:
    """Paragraphs of HTML, with their formulas set."""
    text = re.sub(r"\$\$(.+?)\$\$", lambda found: formula(found[1]), text, flags=re.DOTALL)
    text = re.sub(r"\$(.+?)\$", lambda found: formula(found[1], "inline"), text, flags=re.DOTALL)
    return "".join(f"<p>{paragraph}</p>" for paragraph in text.strip().split("\n\n"))
