"""Compares formulas: by their signs, or else by their values at a few points. None is run."""

import ast
import cmath
import operator
import random
import re
import unicodedata
from collections.abc import Callable
from typing import Any

LONGEST = 200

_SAME_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "−": "-", "–": "-", "♯": "#"}
    | {"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "√": "sqrt"}
)
_EXPONENT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_CHARGE = re.compile(r"\^\(?(\d?[-+])\)?$")  # Fe²⁺ is typed as Fe2+.
_FUNCTIONS = "sqrt", "log", "ln", "exp", "sin", "cos", "tan"
_WORD = re.compile(rf"(?!(?:{'|'.join(_FUNCTIONS)})\b)[^\W\d_]{{3,}}")
_OPERATOR = re.compile(
    r"[=<>+*^#]|&&|\|\||^\(\s*-?[\d.]+\s*,|\w\(|\w\[|(?<![^\W\d]{2})[-/](?![^\W\d]{2})"
)
_NO_FORMULA = re.compile(r"[\d.,]+ ?- ?[\d.,]+|\d+[-/]\d+[-/]\d+|\w+\(\)")  # a range, date or name
_CHEMICAL = re.compile(r"(?=.*\d|.*[a-z][A-Z])(?:[A-Z][a-z]?\d*){2,}|[A-Z][a-z]?\d")
_TOKEN = re.compile(rf"{'|'.join(_FUNCTIONS)}|\d+\.?\d*|\.\d+|[<>!=]=|.")
_RELATION = re.compile("([<>!=]=|[<>=])")
_EQUATIONS = re.compile(r"[,;]\s*|\s(?:or|and)\s")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_OPERATIONS: dict[type, Callable[..., complex]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def plain(text: str) -> str:
    """With one way to write each sign, and without spaces or a full stop."""
    return "".join(_signs(text).split()).replace("**", "^").removesuffix(".")


def is_formula(key: str) -> bool:
    """Symbols with an operator, such as "O(n log n)" or "C++", or a chemical formula."""
    text = _signs(key).strip().removesuffix(".")
    words = [word for word in _WORD.findall(text) if not word.isupper()]
    has_prose = (" " in text and len(words) > ("=" in text) * 3) or len(words) > 3
    is_symbols = _OPERATOR.search(text) and not (has_prose or _NO_FORMULA.fullmatch(text))
    return len(text) <= LONGEST and bool(is_symbols or _CHEMICAL.fullmatch(text))


def stands_in(key: str, answer: str) -> bool:
    """Whether an answer has the formula among words, with no sign beside it that changes it."""
    body = r"\s*".join(map(re.escape, plain(key)))
    pattern = rf"(?:^|[^\W\d_]{{2}}[\s:,]+){body}(?:[.,;]?$|[\s.,;]+[^\W\d_]{{2}})"
    return re.search(pattern, _signs(answer).replace("**", "^").strip()) is not None


def are_equal(key: str, answer: str) -> bool:
    """Several equations may come in any order: "x = 2, y = 3"."""
    first, second = (
        _EQUATIONS.split(text) if key.count("=") > 1 else [text] for text in (key, answer)
    )
    if len(answer) > LONGEST or len(first) != len(second):
        return False
    equal = [[_is_equal(a, b) for b in second] for a in first]
    return all(map(any, equal)) and all(map(any, zip(*equal, strict=True)))


def _is_equal(key: str, answer: str) -> bool:
    """As "x > y" and "y < x", or "2(a + b)" and "2b + 2a". "y = " may be left out."""
    first, second = (_RELATION.split(plain(text)) for text in (key, answer))
    if len(first) != len(second):
        first, second = (
            own[2:] if own[1:2] == ["="] and len(own[0]) == 1 else own for own in (first, second)
        )
    mirrored = [_MIRRORED.get(part, part) for part in reversed(second)]
    return len(first) == len(second) and any(
        first[1::2] == parts[1::2] and all(map(_have_one_value, first[::2], parts[::2]))
        for parts in (second, mirrored)
    )


def _signs(text: str) -> str:
    raised = _EXPONENT.sub(r"^\g<0>", text.translate(_SAME_SIGNS))
    return _CHARGE.sub(r"\1", unicodedata.normalize("NFKC", raised).translate(_SAME_SIGNS))


def _have_one_value(a: str, b: str) -> bool:
    """Letters in a row are a product, but a word or a chemical formula is only itself."""
    if a == b or any(_WORD.fullmatch(text) or _CHEMICAL.fullmatch(text) for text in (a, b)):
        return a == b
    try:
        trees = [ast.parse(_as_python(text), mode="eval").body for text in (a, b)]
        return all(cmath.isclose(*(_value(tree, seed) for tree in trees)) for seed in range(3))
    except (SyntaxError, ValueError, ArithmeticError, KeyError):
        return False


def _as_python(text: str) -> str:
    """With its products written out."""
    pieces = [""]
    for token in _TOKEN.findall(text):
        before = pieces[-1]
        follows = before[-1:].isalnum() or before == ")"
        if follows and (token[0].isalnum() or token == "("):
            if token[0].isdigit() and before.isalpha() and before not in _FUNCTIONS:
                raise ValueError("x2 may be a name, a power or a product")
            if before not in _FUNCTIONS:
                pieces.append("*")
            elif token != "(":
                token = f"({token})"
        pieces.append(token)
    return "".join(pieces).replace("^", "**")


def _value(node: Any, seed: int) -> complex:
    match node:
        case ast.Constant(value=int() | float() as number):
            return complex(number)
        case ast.Name(id=name):
            return complex(random.Random(f"{name} {seed}").uniform(1, 2))
        case ast.BinOp():
            return _OPERATIONS[type(node.op)](_value(node.left, seed), _value(node.right, seed))
        case ast.UnaryOp():
            return _OPERATIONS[type(node.op)](_value(node.operand, seed))
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _FUNCTIONS:
            return complex(getattr(cmath, name.replace("ln", "log"))(_value(argument, seed)))
    raise ValueError("no arithmetic")
