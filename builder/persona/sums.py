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
# Money keeps both decimals. \0 stands for the sum.
_MONEY = re.compile(
    r"(?:[$£€₹¥]|\bRM?)\0|\0 (?:pounds|euros?|dollars|rand|ringgit|reais|soles|z[lł]oty|dirhams)\b"
)


def fill_sums(text: str) -> str:
    """`<<3*4>>` becomes `3 × 4 = 12`, and `<<=3*4>>` becomes `12`."""
    return re.sub(r"<<(=?)(.+?)>>", _write, text)


def _write(mark: re.Match[str]) -> str:
    bare, tree = mark[1], ast.parse(mark[2].strip(), mode="eval").body
    exact = _value(tree).quantize(Decimal("1e-12"))
    places = Decimal("0.01") if abs(exact) >= 1 else Decimal("0.0001")
    rounded = exact.quantize(places, ROUND_HALF_UP)
    result = f"{rounded.normalize():f}"
    if "." in result and _MONEY.search(
        f"{mark.string[: mark.start()]}\0{mark.string[mark.end() :]}"
    ):
        rounded = exact.quantize(Decimal("0.01") if exact >= 0.1 else places, ROUND_HALF_UP)
        result = f"{rounded:f}"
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
