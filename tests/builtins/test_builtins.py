"""test_builtins.py PACK [--emulate]: CUDA's built-ins, against NumPy and Python's integers.

On the emulator this tests the built-ins' twins. On a GPU it shows that the hardware gives the same answers.
"""

import math
import operator
import sys
import unittest
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.append(str(Path(__file__).parent.parent))
from formats import BF16, F16, PATTERNS, Format
from kiln_run import run

RANDOM = np.random.default_rng(1)
ROUNDINGS = {"rn": np.rint, "rz": np.trunc, "ru": np.ceil, "rd": np.floor}
BLOCK = 64
np.seterr(all="ignore")


class Expected(NamedTuple):
    """A result for each thread. Any NaN stands for any other."""

    values: np.ndarray
    format: Format | None = None  # of values that are given as f64
    defined: np.ndarray | bool = True
    tolerance: float = 0

    def met_by(self, bits):
        values = np.asarray(self.values)
        size = 2 if self.format else values.itemsize
        low = bits.astype(f"u{size}")
        actual = self.format.values[low] if self.format else low.view(values.dtype)
        if self.tolerance:
            same = np.abs(actual - values) <= self.tolerance * np.maximum(np.abs(values), 1)
        else:
            same = (actual == values) & (np.signbit(actual) == np.signbit(values))
        return (low == bits) & (same | (np.isnan(actual) & np.isnan(values))) | ~np.asarray(self.defined)


def bits_of(values):
    values = np.asarray(values)
    return values.view(f"u{values.itemsize}").astype(np.uint64)


def random_bits(count, bits=64):
    return RANDOM.integers(0, 1 << bits, count, np.uint64)


def wrapped(numbers, dtype):
    """Python's integers, modulo the type's range."""
    return np.array([int(number) % 2**64 for number in numbers], np.uint64).astype(dtype)


def saturated(whole, dtype):
    limits = np.iinfo(dtype)
    nan = 1 << (limits.bits - 1) if limits.bits == 64 or whole.itemsize == 8 else 0
    return wrapped([nan if x != x else min(max(x, limits.min), limits.max) for x in whole.tolist()], dtype)


def extreme(beats, a, b):
    """A NaN loses to a number, and -0 is less than +0."""
    wins = beats(a, b) | np.isnan(b) | ((a == b) & beats(np.copysign(1, a), np.copysign(1, b)))
    return np.where(wins, a, b)


def random_masks(warps):
    """Each warp is whole, or falls into scattered sets of lanes of which the third stays out. Also who is with whom."""
    sets = RANDOM.integers(0, RANDOM.integers(1, 5, (warps, 1)), (warps, 32))
    together = (sets[:, :, None] == sets[:, None, :]) & (sets != 2)[:, :, None]
    return lanes_in(together), together


def lanes_in(flags):
    return (flags << np.arange(flags.shape[-1])).sum(-1).astype(np.uint32).ravel()


def parts(words, dtype):
    return words.view(dtype).reshape(len(words), -1).astype(np.int64)


class Builtins(unittest.TestCase):
    def launch(self, group, operands, results, **cells):
        count = -(-len(operands[0]) // 128) * 128
        x = np.zeros((4, count), np.uint64)
        for row, operand in zip(x, operands, strict=False):
            row[: len(operands[0])] = bits_of(operand)
        y, *rest = run(f"builtins group={group} count={count} results={results}", ["y", *cells], x=x, **cells)
        return y[:, : len(operands[0])], *rest

    def check(self, group, operands, expected):
        (y,) = self.launch(group, operands, len(expected))
        for bits, (name, wanted) in zip(y, expected.items(), strict=True):
            wanted = wanted if isinstance(wanted, Expected) else Expected(wanted)
            with self.subTest(name):
                wrong = np.flatnonzero(~wanted.met_by(bits))
                values = np.broadcast_to(wanted.values, bits.shape)
                given = [np.broadcast_to(bits_of(operand), bits.shape) for operand in operands]
                faults = [
                    f"thread {i}: {[hex(x[i]) for x in given]} gave {bits[i]:#x}, not {values[i]}" for i in wrong[:4]
                ]
                self.assertEqual(len(wrong), 0, "\n".join(["", *faults]))

    def test_widening_every_pattern(self):
        expected = {}
        for form, other in ((F16, BF16), (BF16, F16)):
            a = form.values.astype(np.float32)
            results = {
                "float": a,
                "double": form.values,
                other.name: Expected(other.round(a), other),
                **{f"int_{mode}": saturated(whole(a), np.int32) for mode, whole in ROUNDINGS.items()},
                "ushort_rn": saturated(np.rint(a), np.uint16),
                "ll_rn": saturated(np.rint(a), np.int64),
                "short": saturated(np.trunc(a), np.int16),
                "bool": a != 0,
                "negative": Expected(-a, form),
                "absolute": Expected(np.abs(a), form),
                "isnan": np.isnan(a),
                "isinf": np.isposinf(a).astype(np.int32) - np.isneginf(a),
            }
            expected |= {f"{form.name} to {name}": result for name, result in results.items()}
        self.check("widening", [PATTERNS], expected)

    def test_narrowing_at_and_beside_every_value_and_tie(self):
        def around(form, dtype):
            limits = np.finfo(dtype)
            points = np.concatenate([form.steps, form.ties, [limits.max, limits.tiny, np.inf, np.nan]]).astype(dtype)
            sizes = np.concatenate([points, np.nextafter(points, dtype(0)), np.nextafter(points, dtype(np.inf))])
            return np.concatenate([sizes, -sizes])

        for form in (F16, BF16):
            wide, single = around(form, np.float64), around(form, np.float32)
            expected = {f"double to {form.name}": Expected(form.round(wide), form)}
            expected |= {f"float to {form.name}, {m}": Expected(form.round(single, m), form) for m in ROUNDINGS}
            self.check("narrowing", [wide, single, form.fraction], expected)

    def test_the_oracle_rounds_as_numpy_does(self):
        values = np.concatenate([F16.ties, -F16.ties, random_bits(9999, 32).astype(np.uint32).view(np.float32)])
        np.testing.assert_array_equal(F16.round(values), values.astype(np.float16))

    def test_arithmetic_in_halves(self):
        special = [0, 0x8000, 1, 0x8001, 0x3C00, 0x3F80, 0x7BFF, 0x7C00, 0xFC00, 0x7F7F, 0x7F80, 0xFF80, 0x7FFF]
        # As bf16, 1.5 times an odd number is a tie, which a tiny addend must decide.
        ties = np.meshgrid(0x3FC0, [0x3F81, 0x3F83, 0xBF81], [1, 0x8001])
        blocks = [
            np.meshgrid(special, special, special),
            ties,
            random_bits((3, 2000), 16),
            0x3800 + random_bits((3, 2000), 11),
        ]
        operands = np.hstack([np.reshape(block, (3, -1)).astype(np.uint16) for block in blocks])
        whole = random_bits(operands.shape[1]) >> random_bits(operands.shape[1], 6)
        beside_ties = [(257 << shift) + step for shift in (22, 54, 55) for step in (-1, 0, 1)]
        whole[:18] = wrapped(beside_ties + [-number for number in beside_ties], np.uint64)

        expected = {
            "__floats2half2_rn": np.uint32(0x40003C00),
            "__float22bfloat162_rn": np.uint32(0x40804040),
            "__half22float2": np.float32([1, 2]).view(np.uint64),
            "__low2float": np.float32(3),
            "__high2half2": np.uint32(0x40004000),
        }
        for form in (F16, BF16):
            results = self.arithmetic(form, *form.values[operands])
            for dtype in (np.int32, np.int64, np.uint64):
                numbers = whole.astype(dtype)
                results[dtype.__name__] = Expected(form.round(numbers, exact=numbers.astype(object)), form)
            expected |= {f"{form.name} {name}": result for name, result in results.items()}
        self.check("halves", [*operands, whole], expected)

    def arithmetic(self, form, a, b, c):
        def rounded(values):
            return Expected(form.round(values), form)

        def fused(a, b, c):
            rough = a * b + c
            exact = [Fraction(p) + Fraction(q) if math.isfinite(p + q) else 0 for p, q in zip(a * b, c, strict=True)]
            return Expected(form.round(rough, exact=np.array(exact, object)), form)

        return {
            "+": rounded(a + b),
            "__hsub": rounded(a - b),
            "*": rounded(a * b),
            # A GPU's quotient starts from an approximate reciprocal, which may tip a subnormal tie.
            "__hdiv": rounded(a / b)._replace(defined=~(np.abs(a / b) < form.values[1 << form.fraction])),
            "__hfma": fused(a, b, c),
            "__hmin": Expected(extreme(np.less, a, b), form),
            "__hmax": Expected(extreme(np.greater, a, b), form),
            "<": a < b,
            ">=": a >= b,
            "==": a == b,
            "!=": a != b,
            "__hne": (a < b) | (a > b),
            "pair +=": rounded(b + c),
            "__hmul2": rounded(b * c),
            "__hfma2": fused(b, c, a),
            "__hlt2": rounded(b < c),
            "__lowhigh2highlow": rounded(b),
        }

    def test_reals(self):
        sizes = np.float64([0, 1e-45, 0.5, 1, 1.5, 2.5, 2**31 - 128, 2**31 - 0.5, 2**31, 2**32 - 0.5, 2**63, 2**64])
        special = np.concatenate([sizes, -sizes, [np.inf, -np.inf, np.nan]])
        spread = RANDOM.standard_normal((2, 2000)) * 2.0 ** RANDOM.integers(-4, 66, (2, 2000))
        wide, other = np.hstack([np.reshape(np.meshgrid(special, special), (2, -1)), spread])
        a, b = wide.astype(np.float32), other.astype(np.float32)
        tame = RANDOM.uniform(0.01, 3, len(a)).astype(np.float32)

        def near(function):
            return Expected(np.vectorize(function)(tame.astype(np.float64)).astype(np.float32), tolerance=2e-6)

        expected = {
            **{f"__float2int_{mode}": saturated(whole(a), np.int32) for mode, whole in ROUNDINGS.items()},
            "__float2uint_rn": saturated(np.rint(a), np.uint32),
            "__float2ll_rz": saturated(np.trunc(a), np.int64),
            "__float2ull_ru": saturated(np.ceil(a), np.uint64),
            **{f"__double2int_{mode}": saturated(whole(wide), np.int32) for mode, whole in ROUNDINGS.items()},
            "__double2uint_rz": saturated(np.trunc(wide), np.uint32),
            "__double2ll_rn": saturated(np.rint(wide), np.int64),
            "__double2ull_rd": saturated(np.floor(wide), np.uint64),
            "__double2float_rn": a,
            "__int2float_rn": a.view(np.int32).astype(np.float32),
            "__uint2float_rn": a.view(np.uint32).astype(np.float32),
            "__hiloint2double": bits_of(wide) << np.uint64(32) | bits_of(wide) >> np.uint64(32),
            "min": extreme(np.less, a, b),
            "max": extreme(np.greater, a, b),
            "max of float and double": extreme(np.greater, a, wide),
            "abs": np.abs(a),
            "sqrt": np.sqrt(a),
            "__saturatef": np.where(a > 0, np.minimum(a, 1), np.float32(0)),
            "__fmul_rn": a * b,
            "__fdiv_rn": a / b,
            "__frcp_rn": 1 / a,
            "__drcp_rn": 1 / wide,
            "fma": (a.astype(np.float64) * b - a * b).astype(np.float32),
            "exp": near(math.exp),
            "erf": near(math.erf),
            "rsqrtf": near(lambda x: x**-0.5),
            "__expf": near(math.exp),
            "__exp10f": near(lambda x: 10**x),
            "__logf": near(math.log),
            "__log10f": near(math.log10),
            "__powf": near(lambda x: x**1.5),
            "__sinf": near(math.sin),
            "__fdividef": near(lambda x: 3 / x),
            "__fdividef by a huge number": np.float32(0),
            "normcdff": near(lambda x: (1 + math.erf(x / math.sqrt(2))) / 2),
        }
        self.check("reals", [a, b, wide, tame], expected)

    def test_integers(self):
        special = np.uint64([0, 1, 31, 32, 33, 0x7F80FF00, 0x7FFF8000, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1])
        sparse = random_bits((3, 500)) >> random_bits((3, 500), 6) << random_bits((3, 500), 6)
        operands = np.hstack([np.reshape(np.meshgrid(*[special] * 3), (3, -1)), sparse, random_bits((3, 500))])
        u32, i32, u64, i64 = np.uint32, np.int32, np.uint64, np.int64

        def each(formula, given, result=u32):
            return wrapped(map(formula, *operands.astype(given).tolist()), result)

        def low24(x):
            return (x + 2**23) % 2**24 - 2**23

        def permute(a, b, c):
            return sum((b << 32 | a).to_bytes(8, "little")[c >> 4 * i & 7] << 8 * i for i in range(4))

        a, b, c = operands.astype(u32)
        expected = {
            "__popc": each(lambda a, b, c: a.bit_count(), u32),
            "__popcll": each(lambda a, b, c: a.bit_count(), u64),
            "__clz": each(lambda a, b, c: 32 - a.bit_length(), u32),
            "__clzll": each(lambda a, b, c: 64 - a.bit_length(), u64),
            "__ffs": each(lambda a, b, c: (a & -a).bit_length(), u32),
            "__ffsll": each(lambda a, b, c: (a & -a).bit_length(), u64),
            "__brev": each(lambda a, b, c: int(f"{a:032b}"[::-1], 2), u32),
            "__brevll": each(lambda a, b, c: int(f"{a:064b}"[::-1], 2), u64, u64),
            "__byte_perm": each(permute, u32),
            "__funnelshift_l": each(lambda a, b, c: (b << 32 | a) << c % 32 >> 32, u32),
            "__funnelshift_lc": each(lambda a, b, c: (b << 32 | a) << min(c, 32) >> 32, u32),
            "__funnelshift_r": each(lambda a, b, c: (b << 32 | a) >> c % 32, u32),
            "__funnelshift_rc": each(lambda a, b, c: (b << 32 | a) >> min(c, 32), u32),
            "__mulhi": each(lambda a, b, c: a * b >> 32, i32),
            "__umulhi": each(lambda a, b, c: a * b >> 32, u32),
            "__mul64hi": each(lambda a, b, c: a * b >> 64, i64, u64),
            "__umul64hi": each(lambda a, b, c: a * b >> 64, u64, u64),
            "__mul24": each(lambda a, b, c: low24(a) * low24(b), u32),
            "__umul24": each(lambda a, b, c: (a % 2**24) * (b % 2**24), u32),
            "__sad": each(lambda a, b, c: abs(a - b) + c, i32),
            "__usad": each(lambda a, b, c: abs(a - b) + c, u32),
            "signed __dp4a": ((parts(a, "i1") * parts(b, "i1")).sum(1) + c).astype(u32),
            "unsigned __dp4a": ((parts(a, "u1") * parts(b, "u1")).sum(1) + c).astype(u32),
            "min": each(lambda a, b, c: min(a, b), i32),
            "min of int and unsigned": np.minimum(a, b),
            "max of long and unsigned long": np.maximum(*operands[:2]),
        }
        self.check("integers", operands, expected | self.partwise(a, b))

    def partwise(self, a, b):
        def truth(compare):
            return lambda a, b: -1 * compare(a, b)

        wrapping = {"add": np.add, "sub": np.subtract, "cmpeq": truth(np.equal), "cmpne": truth(np.not_equal)}
        by_sign = {"absdiff": lambda a, b: np.abs(a - b), "min": np.minimum, "max": np.maximum}
        by_sign |= {f"cmp{name}": truth(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")}
        signs = {"s": "i", "u": "u"}
        rows = [(name, formula, "u", False) for name, formula in wrapping.items()]
        rows += [(f"{name}{sign}s", wrapping[name], signs[sign], True) for name in ("add", "sub") for sign in signs]
        rows += [(name + sign, formula, signs[sign], False) for name, formula in by_sign.items() for sign in signs]

        expected = {}
        for name, formula, kind, saturating in rows:
            for size in (1, 2):
                limits = np.iinfo(f"{kind}{size}")
                values = formula(parts(a, limits.dtype), parts(b, limits.dtype))
                values = values.clip(limits.min, limits.max) if saturating else values
                expected[f"__v{name}{4 // size}"] = values.astype(limits.dtype).view(np.uint32).ravel()
        return expected

    def test_shuffles(self):
        warps = 256
        masks, together = random_masks(warps)
        values, n = random_bits(32 * warps), RANDOM.integers(0, 32, 32 * warps)
        width = np.repeat(1 << RANDOM.integers(0, 6, warps), 32)
        thread = np.arange(32 * warps)
        lane = thread % 32
        sources = {
            "__shfl_sync": lane - lane % width + n % width,
            "__shfl_up_sync": np.where(lane % width >= n, lane - n, lane),
            "__shfl_down_sync": np.where(lane % width + n < width, lane + n, lane),
            "__shfl_xor_sync": np.where((lane ^ n) // width <= lane // width, lane ^ n, lane),
        }
        sizes = {"int": 4, "float": 4, "long long": 8, "double": 8, "half": 2, "nv_bfloat162": 4}
        expected = {
            f"{name} of {kind}": Expected(
                values[thread - lane + source].astype(f"u{size}"), defined=together[thread // 32, lane, source]
            )
            for kind, size in sizes.items()
            for name, source in sources.items()
        }
        self.check("shuffles", [values, masks, n, width], expected)

    def test_votes(self):
        warps = 128
        masks, together = random_masks(warps)
        words = random_bits((warps, 1, 32), 32).astype(np.uint32) & np.uint32(0xFFFFFFF7) | np.uint32(0x100)
        yes = RANDOM.random((warps // 2, BLOCK)) < RANDOM.choice([0, 0.05, 0.5, 0.95, 1], (warps // 2, 1))
        tokens = RANDOM.integers(0, RANDOM.integers(1, 4, (warps, 1)), (warps, 32)) << 40
        ballots = lanes_in(together & yes.reshape(warps, 1, 32))
        matches = lanes_in(together & (tokens[:, :, None] == tokens[:, None, :]))

        def reduced(function, dtype, start):
            terms = np.broadcast_to(words.view(dtype), together.shape)
            return function.reduce(terms, 2, dtype, where=together, initial=start).ravel()

        of_block = {
            "__syncthreads_count": np.repeat(yes.sum(1, np.int32), BLOCK),
            "__syncthreads_and": np.repeat(yes.all(1), BLOCK),
            "__syncthreads_or": np.repeat(yes.any(1), BLOCK),
            "__activemask has the caller": np.uint32(1),
        }
        of_warp = {
            "__ballot_sync": ballots,
            "__any_sync": ballots != 0,
            "__all_sync": ballots == masks,
            "__match_any_sync": matches,
            "__match_all_sync": masks * (matches == masks),
            "__match_all_sync's predicate": matches == masks,
        }
        for dtype in (np.int32, np.uint32):
            of_warp[f"add of {dtype.__name__}"] = reduced(np.add, dtype, 0)
            of_warp[f"min of {dtype.__name__}"] = reduced(np.minimum, dtype, np.iinfo(dtype).max)
            of_warp[f"max of {dtype.__name__}"] = reduced(np.maximum, dtype, np.iinfo(dtype).min)
        of_warp["and"] = reduced(np.bitwise_and, np.uint32, 2**32 - 1)
        of_warp["or"] = reduced(np.bitwise_or, np.uint32, 0)
        of_warp["xor"] = reduced(np.bitwise_xor, np.uint32, 0)
        expected = of_block | {name: Expected(values, defined=masks != 0) for name, values in of_warp.items()}
        self.check("votes", [words.ravel(), masks, -6 * yes.ravel(), tokens.ravel()], expected)

    def test_atomics(self):
        count = 512
        values, small, places = random_bits(count), RANDOM.integers(-2, 4, count), 3 * RANDOM.integers(0, 10, count)
        words, total, bits = values.astype(np.uint32), small.sum(), sum({1 << int(place) for place in places})
        changes = {  # each cell's value before and after
            "add of int": (0, words.sum(dtype=np.uint32)),
            "sub": (0, (-words).sum(dtype=np.uint32)),
            "add of long": (0, values.sum()),
            "add of float": (0, np.float32(total)),
            "add of double": (0, np.float64(total)),
            "add of half": (0, np.float16(total)),
            "add of half2": (0, np.float16([total, count]).view(np.uint32)[0]),
            "min": (0, words.view(np.int32).min()),
            "max of unsigned": (0, words.max()),
            "max of long": (0, values.view(np.int64).max()),
            "inc": (555, (count - 1) % 100),
            "dec": (555, -count % 100),
            "or": (2, bits | 2),
            "and": (2**32 - 1, 2**32 - 1 - bits),
            "xor": (0, np.bitwise_xor.reduce(values)),
            "a product by compare and swap": (1, (values | np.uint64(1)).prod()),
            "finished blocks": (0, count // BLOCK),
            "the last block's sum": (0, values.sum()),
        }
        before = np.resize(np.uint64([0, 7, *(start for start, _ in changes.values())]), 32)
        (in_block, tickets, replaced), cells = self.launch("atomics", [values, small, places], 3, cells=before)
        np.testing.assert_array_equal(in_block, np.repeat(words.reshape(-1, BLOCK).sum(1, np.uint32), BLOCK))
        self.assertCountEqual([*tickets, cells[0]], range(count + 1))
        self.assertCountEqual([*replaced, cells[1]], [7, *values])
        actual = dict(zip(changes, cells[2:].tolist(), strict=False))
        self.assertEqual(actual, {name: int(bits_of(end)) for name, (_, end) in changes.items()})

    def test_cooperative_groups(self):
        count = 384
        values, thread = random_bits(count, 32).astype(np.uint32), np.arange(count, dtype=np.uint32)
        expected = {
            "rank in the grid": thread.astype(np.uint64),
            "size of the grid": np.uint64(count),
            "block_rank": thread.astype(np.uint64) // BLOCK,
            "num_blocks": np.uint64(count // BLOCK),
            "rank in the block": thread % BLOCK,
            "size of the block": np.uint32(BLOCK),
        }
        for size, parent in ((32, BLOCK), (8, BLOCK), (2, 32)):
            rank, odd = thread % size, values.reshape(-1, size) % 2 == 1
            results = {
                "thread_rank": rank,
                "size": np.uint32(size),
                "meta_group_rank": thread % parent // size,
                "meta_group_size": np.uint32(parent // size),
                "shfl": values[thread - rank + 1],
                "shfl_up": values[thread - (rank > 0)],
                "shfl_down": values[thread + (rank < size - 1)],
                "shfl_xor": values[thread ^ 1],
                "ballot": np.repeat(lanes_in(odd), size),
                "any": np.repeat(odd.any(1), size),
                "all": np.repeat(odd.all(1), size),
            }
            expected |= {f"{name} in a tile of {size}": result for name, result in results.items()}
        expected["the tile's sync"] = values[thread ^ 31]
        expected["the block's sync"] = values[thread ^ (BLOCK - 1)]
        expected["the grid's sync"] = values[::-1]
        expected["barrier_wait"] = ~values[::-1]
        self.check("teams", [values], expected)


if __name__ == "__main__":
    unittest.main()
