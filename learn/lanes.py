"""For kernels: `LANES` float32 values that are worked on at once, in the processor's vector registers.

`+ - * /` take lanes and numbers alike. A plain loop would go through memory at each step, and compile more slowly.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ..royale.jit import jit_vectorised

Lanes = Any
LANES = 32

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_PLACES = ir.Constant(_INTEGERS, list(range(LANES)))
_FRACTION_BITS, _EXPONENT_BIAS = 23, 127
_FLAGS = "contract", "nsz"


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, type_: models.PrimitiveModel(manager, type_, _FLOATS))


def _spread(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _llvm(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value, **options: Any) -> ir.Value:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values, **options)


def _operation(build: Callable[..., ir.Value], result: types.Type = _LANES, *spellings: Any) -> Any:
    """A function for kernels, whose code `build` writes from an IR builder and the operands as vectors."""

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> ir.Value:
        operands = [
            value if type_ == _LANES else _spread(builder, context.cast(builder, value, type_, types.float32))
            for value, type_ in zip(values, signature.args, strict=True)
        ]
        return build(builder, *operands)

    for spelling in spellings:
        type_callable(spelling)(lambda _: lambda one, other: result if _LANES in (one, other) else None)
        for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
            lower_builtin(spelling, *pair)(lower)
    if not spellings:
        type_callable(build)(lambda _: lambda one, other=None: result)
        lower_builtin(build, types.VarArg(types.Any))(lower)
    return build


_operation(lambda b, x, y: b.fadd(x, y, flags=_FLAGS), _LANES, operator.add, operator.iadd)
_operation(lambda b, x, y: b.fsub(x, y, flags=_FLAGS), _LANES, operator.sub, operator.isub)
_operation(lambda b, x, y: b.fmul(x, y, flags=_FLAGS), _LANES, operator.mul, operator.imul)
_operation(lambda b, x, y: b.fdiv(x, y, flags=_FLAGS), _LANES, operator.truediv)
spread = _operation(lambda b, x: x)
"""A number in every lane."""
counting_from = _operation(lambda b, x: b.fadd(x, b.sitofp(_PLACES, _FLOATS)))
larger = _operation(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
smaller = _operation(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
sqrt = _operation(lambda b, x: _llvm(b, f"sqrt.v{LANES}f32", _FLOATS, x))
magnitude = _operation(lambda b, x: _llvm(b, f"fabs.v{LANES}f32", _FLOATS, x))
total = _operation(
    lambda b, x: _llvm(b, f"vector.reduce.fadd.v{LANES}f32", x.type.element, x.type.element(0), x, fastmath=["fast"]),
    types.float32,
)
highest = _operation(
    lambda b, x: _llvm(b, f"vector.reduce.fmax.v{LANES}f32", x.type.element, x, fastmath=["fast"]), types.float32
)
nonzero = _operation(lambda b, x: b.bitcast(b.fcmp_ordered("!=", x, _FLOATS(None)), ir.IntType(LANES)), types.uint32)
"""A bit for each lane."""
_floor = _operation(lambda b, x: _llvm(b, f"floor.v{LANES}f32", _FLOATS, x))
_bits = _operation(lambda b, x: b.sitofp(b.ashr(b.bitcast(x, _INTEGERS), _INTEGERS(_FRACTION_BITS)), _FLOATS))
_from_bits = _operation(lambda b, x: b.bitcast(b.shl(b.fptosi(x, _INTEGERS), _INTEGERS(_FRACTION_BITS)), _FLOATS))
"""These two read and write the exponent's bits."""


def _place(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> tuple[ir.Value, ...]:
    """Where the lanes are in a row, whether it holds them all, and which of them it does."""
    row = context.make_array(signature.args[0])(context, builder, values[0])
    left = builder.sub(builder.extract_value(row.shape, 0), values[1])
    inside = builder.icmp_signed("<", _PLACES, _spread(builder, builder.trunc(left, cgutils.int32_t)))
    pointer = builder.bitcast(builder.gep(row.data, [values[1]]), _FLOATS.as_pointer())
    return pointer, builder.icmp_signed(">=", left, left.type(LANES)), inside


def _is_row(row: types.Type) -> bool:
    return isinstance(row, types.Array) and (row.dtype, row.ndim, row.layout) == (types.float32, 1, "C")


def _load(_: Any, row: types.Type, start: types.Type) -> Any:
    def lower(context: Any, builder: ir.IRBuilder, *call: Any) -> ir.Value:
        (pointer, whole, inside), lanes = _place(context, builder, *call), cgutils.alloca_once(builder, _FLOATS)
        with builder.if_else(whole, likely=True) as (all_of_them, some):
            with all_of_them:
                builder.store(builder.load(pointer, align=4), lanes)
            with some:
                operands = pointer, cgutils.int32_t(4), inside, _FLOATS(None)
                builder.store(_llvm(builder, f"masked.load.v{LANES}f32.p0", _FLOATS, *operands), lanes)
        return builder.load(lanes)

    return (_LANES(row, types.intp), lower) if _is_row(row) else None


def _store(_: Any, row: types.Type, start: types.Type, lanes: types.Type) -> Any:
    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: list[ir.Value]) -> None:
        pointer, whole, inside = _place(context, builder, signature, values)
        with builder.if_else(whole, likely=True) as (all_of_them, some):
            with all_of_them:
                builder.store(values[2], pointer, align=4)
            with some:
                operands = values[2], pointer, cgutils.int32_t(4), inside
                _llvm(builder, f"masked.store.v{LANES}f32.p0", ir.VoidType(), *operands)

    return (types.none(row, types.intp, _LANES), lower) if _is_row(row) else None


load: Any = intrinsic(_load)
"""`load(row, start)`: the lanes from `start` on. Those beyond the row's end are 0."""
store: Any = intrinsic(_store)
"""`store(row, start, lanes)`, as far as the row goes."""

_LOG_2 = math.log(2)


@jit_vectorised
def clear(row: Any) -> None:
    for first in range(0, len(row), LANES):
        store(row, first, spread(0))


@jit_vectorised
def at_most(lanes: Lanes, bound: float) -> int:
    """A bit for each lane that is."""
    return int(nonzero(larger(lanes - bound, 0)) ^ (1 << LANES) - 1)


@jit_vectorised
def count_bits(bits: Any) -> int:
    count = 0
    while bits:  # compiles to one instruction
        bits &= bits - 1
        count += 1
    return count


@jit_vectorised
def first_highest(row: Any) -> int:
    """`argmax`, for numbers that are not below 0."""
    tops = spread(0)
    for first in range(0, len(row), LANES):
        tops = larger(load(row, first), tops)
    for first in range(0, len(row), LANES):
        places = at_most(highest(tops) - load(row, first), 0.0)
        if places:
            return int(first + trailing_zeros(places))  # type: ignore[call-arg]
    return 0


@jit_vectorised
def exp(x: Lanes) -> Lanes:
    """To a few parts in a million, for powers from -80 to 80; beyond those it stays level."""
    x = smaller(larger(x, -80), 80)
    twos = _floor(x * (1 / _LOG_2) + 0.5)
    rest = x - twos * _LOG_2
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120 + rest * (1 / 720))))))
    return series * _from_bits(twos + _EXPONENT_BIAS)


@jit_vectorised
def log(x: Lanes) -> Lanes:
    """Of positive numbers."""
    twos = _bits(x * math.sqrt(2)) - _EXPONENT_BIAS
    rest = x * _from_bits(_EXPONENT_BIAS - twos)
    ratio = (rest - 1) / (rest + 1)
    square = ratio * ratio
    return twos * _LOG_2 + ratio * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))
