"""Works out the sums in authored replies, so that no result is typed."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

_OPERATORS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def fill_sums(text: str) -> str:
    """`<<3*4>>` becomes `3 × 4 = 12`, and `<<=3*4>>` becomes `12`."""
    return re.sub(r"<<(=?)(.+?)>>", lambda found: _write(found[2], bare=bool(found[1])), text)


def _write(expression: str, bare: bool) -> str:
    tree = ast.parse(expression.strip(), mode="eval").body
    exact = _value(tree).quantize(Decimal("1e-12"))
    places = Decimal("0.01") if abs(exact) >= 1 else Decimal("0.0001")
    rounded = exact.quantize(places, ROUND_HALF_UP)
    result = f"{rounded.normalize():f}"
    if bare:
        return result
    working = ast.unparse(tree).replace(" ** ", "^").replace("*", "×").replace("/", "÷")
    return f"{working} {'=' if rounded == exact else '≈'} {result}"


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number):
            return Decimal(str(number))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left), _value(right))
    raise ValueError(f"not arithmetic: {ast.unparse(node)}")
