"""test_calls.py PACK: the Python package on the emulator, with the pack of emulated.yaml."""

import gc
import os
import subprocess
import sys
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import kiln
import numpy as np
from refusals import RefusingCase

PATH = sys.argv.pop(1)
PACK = kiln.open(PATH, emulate=True)
RANDOM = np.random.default_rng(1)
FORWARD = "instance_norm_fwd"


def random(*shape):
    return RANDOM.standard_normal(shape, np.float32)


def normalised(x, axes, eps=1e-5):
    x = x.astype(np.float64)
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + eps)


def assert_close(got, wanted, error=1e-5):
    np.testing.assert_allclose(got, wanted, rtol=error, atol=error, equal_nan=False)


class Results(RefusingCase):
    def test_a_plan_takes_scalars_and_optional_tensors(self):
        x, y, scale, mean = random(2, 3, 4, 5), random(2, 3, 4, 5), random(3), random(2, 3)
        PACK.plan(FORWARD, n=2, c=3, spatial=20)(x=x, y=y, scale=scale, bias=None, save_mean=mean, eps=np.float32(0.5))
        assert_close(y, normalised(x, (2, 3), 0.5) * scale[:, None, None])
        assert_close(mean, x.mean((2, 3)))

    def test_the_workspace_is_provided_or_the_callers(self):
        x, dy, dbias = random(2, 3, 20), random(2, 3, 20), random(3)
        plan = PACK.plan("instance_norm_bwd n=2 c=3 spatial=20")
        plan(x=x, dy=dy, dbias=dbias)
        assert_close(dbias, dy.sum((0, 2)))
        spare = np.zeros(plan.workspace_bytes + 256, np.uint8)
        workspace = spare[-spare.ctypes.data % 256 :]
        plan(x=x, dy=x, dbias=dbias, workspace=workspace)
        assert_close(dbias, x.sum((0, 2)))
        self.assertTrue(workspace.any())
        with self.refused("the workspace has 8 bytes"):
            plan(x=x, dy=dy, dbias=dbias, workspace=workspace[:8])

    def test_a_bound_plan_sees_new_values_and_checks_at_once(self):
        x, y = random(2, 3, 20), random(2, 3, 20)
        with kiln.open(PATH) as pack:
            plan = pack.plan(FORWARD, n=2, c=3, spatial=20)
            launch = plan.bind(x=x, y=y, scale=np.full(3, 2, np.float32), bias=None, eps=0.5)
            for _ in range(2):
                x[:] = random(2, 3, 20)
                launch()
                assert_close(y, 2 * normalised(x, 2, 0.5))
            with self.refused("x has"):
                plan.bind(x=x[:1], y=y)
            with self.refused("no argument 'n'"):
                plan.bind(x=x, y=y, n=2)
        with self.refused("the pack has been closed"):
            launch()

    def test_bf16_travels_as_uint16(self):
        bits = (random(2, 4, 5, 3).view(np.uint32) >> 16).astype(np.uint16)
        y, ones = np.zeros_like(bits), np.full(3, 0x3F80, np.uint16)
        PACK.call(FORWARD, x=bits, y=y, scale=ones, layout="nhwc")
        x, y = ((values.astype(np.uint32) << 16).view(np.float32) for values in (bits, y))
        assert_close(y, normalised(x, (1, 2)), 1e-2)

    def test_in_place_and_read_only_and_empty(self):
        x, y = random(1, 2, 9), random(1, 2, 9)
        wanted = normalised(x, 2)
        PACK.call(FORWARD, x=np.frombuffer(x.tobytes(), np.float32).reshape(x.shape), y=y)
        PACK.call(FORWARD, x=x, y=x)
        assert_close(np.stack([x, y]), np.stack([wanted, wanted]))
        dbias = random(2)
        PACK.call("instance_norm_bwd", x=x[:0], dy=x[:0], dbias=dbias)
        assert_close(dbias, 0)

    def test_an_integer_scalar_keeps_all_its_bits(self):
        weight, y = np.zeros((1, 18), np.uint8), np.zeros((1, 32), np.uint64)
        PACK.call("blocks", weight=weight, y=y, value=2**64 - 3)
        self.assertEqual(set(y.ravel().tolist()), {2**64 - 3})
        for value in -1, 2.0**64, 0.5:
            with self.refused("value=", "cannot be passed as u64"):
                PACK.call("blocks", weight=weight, y=y, value=value)
        with self.refused("unused=-9223372036854775809 is not"):
            PACK.call("blocks", weight=weight, y=y, value=0, unused=-(2**63) - 1)

    def test_a_number_with_dlpack_is_no_tensor(self):
        class Number(np.int64):  # as NumPy's own are becoming
            __dlpack__ = None

        y = np.zeros((1, 32), np.uint64)
        PACK.call("blocks", weight=np.zeros((1, 18), np.uint8), y=y, value=Number(7), k=Number(32))
        self.assertEqual(set(y.ravel().tolist()), {7})

    def test_threads(self):
        def run(x):
            y = np.empty_like(x)
            PACK.call(FORWARD, x=x, y=y)
            return y

        inputs = [random(1, 2, 10 + i % 3) for i in range(8)]
        with ThreadPoolExecutor(4) as pool:
            for x, y in zip(inputs, pool.map(run, inputs), strict=True):
                assert_close(y, normalised(x, 2))

    def test_the_emulator_knows_the_bounds_of_a_view(self):
        whole = np.zeros(8, np.float32)
        with self.refused("out of bounds", "y"):
            PACK.call("overrun", x=random(4), y=whole[:4])
        self.assertFalse(whole[4:].any())


class Refusals(RefusingCase):
    def test_arguments(self):
        plan = PACK.plan(FORWARD, n=2, c=3, spatial=20)
        x, y = random(2, 3, 20), random(2, 3, 20)
        channels_last = random(2, 4, 5, 3).transpose(0, 3, 1, 2)
        for changes, message in [
            ({"x": random(3, 2, 20)}, "x has shape (3, 2, 20), but must have (2, 3, 20)"),
            ({"x": random(6, 20)}, "x has shape (6, 20)"),
            ({"x": random(119)}, "x has shape (119,)"),
            ({"x": random(2, 3)}, "x has shape (2, 3)"),
            ({"y": random(2, 6, 2, 5)}, "y has shape (2, 6, 2, 5)"),
            ({"scale": np.ones(3)}, "scale is f64, but must be f32"),
            ({"x": x > 0}, "x has 8-bit elements"),
            ({"x": x.astype(">f4")}, "x cannot be read as a tensor"),
            ({"x": [1.0]}, "x cannot be read as a tensor: its type, list, has no __dlpack__"),
            (
                {"x": random(2, 3, 40)[..., ::2]},
                "x must be contiguous, but has shape (2, 3, 20) and strides (120, 40, 2)",
            ),
            ({"x": channels_last}, 'pass x.permute(0, 2, 3, 1) with layout="nhwc"'),
            ({"x": x.reshape((1,) * 14 + x.shape)}, "x has 17 axes"),
            ({"y": np.broadcast_to(y, y.shape)}, "y is read-only"),
            ({"y": None}, "y is required"),
            ({"gamma": None}, "there is no argument 'gamma'; the arguments are: x, scale"),
            ({"x\0y": x}, "there is no argument"),
            ({"n": 2}, "n is a field of the key"),
            ({"eps": "small"}, "eps='small' is not a real number"),
            ({"eps": np.ones(1)}, "eps is a scalar: pass a number, not a tensor"),
            ({"eps": 0}, "eps=0 must be positive"),
        ]:
            with self.subTest(message), self.refused("instance_norm_fwd n=2 c=3 spatial=20: ", message):
                plan(**{"x": x, "y": y} | changes)
        with self.refused("passed by name"):
            plan(x, y)

    def test_keys_and_files(self):
        with self.refused("has no op 'norm'", FORWARD):
            PACK.call("norm")
        with self.refused("the key must give spatial"):
            PACK.plan(FORWARD, n=1, c=1)
        with self.refused("dtype=f16", error=kiln.NotFoundError):
            PACK.plan(FORWARD, dtype="f16", n=1, c=1, spatial=1)
        with self.refused("missing.kiln"):
            kiln.open(Path("missing.kiln"))
        Path("alone.kiln").write_bytes(Path(PATH).read_bytes())
        with self.refused("alone.host.so", "--sm host"):
            kiln.open("alone.kiln", emulate=True)


class Descriptions(unittest.TestCase):
    def test_ops(self):
        op = PACK.ops["product"]
        self.assertEqual(op.fields["weight_layout"], kiln.Field("weight_layout", {"kn": 1, "nk": 2}, True))
        self.assertEqual(op.arguments["bias"], kiln.Parameter("bias", "in", True))

    def test_a_plan(self):
        plan = PACK.plan("instance_norm_fwd spatial=20", c=3, n=2, layout=None)
        self.assertEqual((plan.key, plan.flops), ("instance_norm_fwd n=2 c=3 spatial=20", 720))
        self.assertIn("unaligned", plan.variant)
        self.assertEqual(plan.arguments["save_mean"], kiln.Argument("save_mean", "out", True, "f32", (2, 3), 24, 3))
        self.assertEqual([plan.arguments[name].role for name in ("running_var", "eps")], ["in_out", "scalar"])


class Lifetimes(RefusingCase):
    def test_a_plan_outlives_its_pack(self):
        plan = kiln.open(PATH).plan("product m=1 k=2 n=1")
        gc.collect()
        x, weight, y = random(1, 2), random(2, 1), random(1, 1)
        plan(x=x, weight=weight, y=y)
        assert_close(y, x @ weight)

    def test_a_closed_pack_refuses(self):
        with kiln.open(PATH) as pack:
            plan = pack.plan("overrun n=1")
        pack.close()
        for use in plan, lambda: pack.call("overrun"), lambda: pack.plan("overrun n=1"):
            with self.refused("closed"):
                use()
        self.assertEqual(plan.arguments["y"].shape, (1,))

    def test_closing_during_a_call_lets_it_finish(self):
        class Closer:
            def __float__(self):
                pack.close()
                return 0.5

        pack, x, y = kiln.open(PATH), random(1, 1, 4), random(1, 1, 4)
        pack.plan(FORWARD, n=1, c=1, spatial=4)(eps=Closer(), x=x, y=y)
        assert_close(y, normalised(x, 2, 0.5))

    def test_no_tensor_is_kept(self):
        x = random(1, 1, 4)
        before = sys.getrefcount(x)
        PACK.call(FORWARD, x=x, y=x)
        with self.refused("eps"):
            PACK.call(FORWARD, x=x, y=x, eps="")
        self.assertEqual(sys.getrefcount(x), before)

    def test_plans_are_cached_but_not_without_end(self):
        x = random(7)
        first = weakref.ref(PACK.infer("overrun", x=x))
        self.assertIs(PACK.infer("overrun", x=x.copy()), first())
        for n in range(1025):
            PACK.infer("product", m=n, k=1, n=1)
        self.assertIsNone(first())


class Processes(unittest.TestCase):
    def test_no_thread_or_child_inherits_the_choice_of_the_emulator(self):
        with mock.patch("kiln._native.start", lambda: self.assertNotIn("KILN_EMULATOR", os.environ) or True):
            kiln.open(PATH, emulate=True)
        self.assertNotIn(b"KILN_EMULATOR=", subprocess.check_output("env"))

    def test_the_variable_chooses_the_emulator_and_no_library_is_imported(self):
        code = f"import kiln, sys; print(kiln.open({PATH!r}).plan('overrun n=1').key, 'numpy' in sys.modules)"
        environment = os.environ | {"KILN_EMULATOR": str(Path(PATH).resolve().with_suffix(".host.so"))}
        output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        self.assertEqual(output, "overrun n=1 False\n")


unittest.main()
