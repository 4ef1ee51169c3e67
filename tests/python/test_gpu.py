"""test_gpu.py PACK: the Python package on a GPU, with PyTorch and CuPy. PACK is that of gpu.yaml."""

import contextlib
import gc
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import kiln
import torch

try:
    import cupy
except ImportError:
    cupy = None

PATH = sys.argv.pop(1)
PACK = kiln.open(PATH)
SMALL = 4, 16, 14, 14
LARGE_PLANES = 2, 2, 1024, 2048  # for the template `rounds`
MANY_PLANES = 1024, 512, 2, 2  # for a workspace that is too large for a stream to keep
SHAPES = SMALL, LARGE_PLANES, MANY_PLANES
DELAY = 100_000_000  # cycles


class Problem:
    """A forward and a backward pass, and PyTorch's results for them in f64."""

    def __init__(self, shape, device="cuda:0"):
        n, c = shape[:2]
        shapes = dict.fromkeys(("x", "dy", "y", "dx"), shape) | dict.fromkeys(("scale", "dscale", "dbias"), (c,))
        shapes |= dict.fromkeys(("save_mean", "save_inv_std"), (n, c))
        self.tensors = {name: torch.empty(shape, device=device) for name, shape in shapes.items()}
        self.renew()

    def renew(self):
        for name, tensor in self.tensors.items():
            tensor.normal_() if name in ("x", "dy", "scale") else tensor.fill_(float("nan"))

    def as_cupy(self):
        arrays = {name: cupy.from_dlpack(tensor) for name, tensor in self.tensors.items()}
        torch.cuda.synchronize()
        return arrays

    def run(self, pack=PACK, tensors=None):
        tensors = tensors or self.tensors
        shared = {name: tensors[name] for name in ("x", "scale", "save_mean", "save_inv_std")}
        pack.call("instance_norm_fwd", **shared, y=tensors["y"], eps=1e-2)
        pack.call("instance_norm_bwd", **shared, **{name: tensors[name] for name in ("dy", "dx", "dscale", "dbias")})

    def check(self):
        torch.cuda.synchronize(self.tensors["x"].device)
        x, scale, dy = (self.tensors[name].detach().double() for name in ("x", "scale", "dy"))
        inputs = [tensor.requires_grad_() for tensor in (x, scale, torch.zeros_like(scale))]
        y = torch.nn.functional.group_norm(x, len(scale), *inputs[1:], eps=1e-2)
        for name, wanted in zip(("y", "dx", "dscale", "dbias"), (y, *torch.autograd.grad(y, inputs, dy)), strict=True):
            error = ((self.tensors[name] - wanted).norm() / wanted.norm()).item()
            assert error < 1e-4, f"{name} of {tuple(x.shape)} is off by {error}"


@contextlib.contextmanager
def captured():
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        yield graph


class Norm(torch.autograd.Function):
    @staticmethod
    def forward(context, x, scale):
        y = torch.empty_like(x)
        PACK.call("instance_norm_fwd", x=x, scale=scale, y=y)
        context.save_for_backward(x, scale)
        return y

    @staticmethod
    def backward(context, dy):
        x, scale = context.saved_tensors
        dx, dscale = torch.empty_like(x), torch.empty_like(scale)
        PACK.call("instance_norm_bwd", dy=dy.contiguous(), x=x, scale=scale, dx=dx, dscale=dscale)
        return dx, dscale


class PyTorch(unittest.TestCase):
    def test_the_shapes_reach_each_kind_of_workspace(self):
        small, large, many = (PACK.infer("instance_norm_bwd", x=Problem(shape).tensors["x"]) for shape in SHAPES)
        self.assertTrue(0 < small.workspace_bytes <= 2 << 20 < many.workspace_bytes)
        self.assertIn("rounds", large.variant)

    def test_results(self):
        for shape in SHAPES:
            with self.subTest(shape):
                problem = Problem(shape)
                problem.tensors["scale"] = torch.nn.Parameter(problem.tensors["scale"])
                problem.run()
                problem.check()

    def test_a_bound_plan_keeps_the_memory_that_it_was_given(self):
        x = torch.randn(SMALL, device="cuda")
        y, wanted = torch.empty_like(x), torch.nn.functional.instance_norm(x)
        launch = PACK.infer("instance_norm_fwd", x=x).bind(x=x, y=y)
        x.data = torch.empty(0, device="cuda")
        fillers = [torch.zeros_like(y) for _ in range(100)]
        launch()
        torch.testing.assert_close(y, wanted, rtol=1e-4, atol=1e-4)
        del fillers

    def test_channels_last(self):
        x = torch.randn(SMALL, device="cuda").bfloat16().contiguous(memory_format=torch.channels_last)
        y = torch.empty_like(x)
        with self.assertRaisesRegex(kiln.Error, r"x\.permute\(0, 2, 3, 1\)"):
            PACK.call("instance_norm_fwd", x=x, y=y)
        PACK.call("instance_norm_fwd", x=x.permute(0, 2, 3, 1), y=y.permute(0, 2, 3, 1), layout="nhwc")
        torch.testing.assert_close(y.float(), torch.nn.functional.instance_norm(x.float()), rtol=1e-2, atol=1e-2)

    def test_a_cpu_tensor_is_refused(self):
        with self.assertRaisesRegex(kiln.Error, "y is on the CPU"):
            PACK.call("instance_norm_fwd", x=torch.ones(SMALL, device="cuda"), y=torch.ones(SMALL))

    def test_the_launch_follows_earlier_work_on_the_current_stream(self):
        problem, stream = Problem(SMALL), torch.cuda.Stream()
        with torch.cuda.stream(stream):
            problem.run()  # the first call may wait for the device
            torch.cuda.synchronize()
            torch.cuda._sleep(DELAY)
            problem.renew()
            problem.run()
        self.assertFalse(stream.query())
        problem.check()

    def test_a_graph_with_the_first_call_of_a_key_outlives_its_pack(self):
        for shape in SHAPES:
            with self.subTest(shape):
                problem, other = Problem(shape), Problem(SMALL)
                with kiln.open(PATH) as pack, captured() as graph:
                    problem.run(pack)
                del pack
                gc.collect()
                torch.cuda.empty_cache()
                for _ in range(3):
                    problem.renew()
                    graph.replay()
                    other.run()
                    problem.check()
                del graph  # or it would be destroyed during the next capture, and spoil it

    def test_threads_on_their_own_streams_and_on_one(self):
        def work(problem, stream):
            with torch.cuda.stream(stream):
                for _ in range(200):
                    problem.run()

        for streams in [torch.cuda.Stream() for _ in range(4)], [torch.cuda.Stream()] * 4:
            problems = [Problem(SMALL) for _ in streams]
            torch.cuda.synchronize()
            with ThreadPoolExecutor(len(streams)) as pool:
                list(pool.map(work, problems, streams))
            for problem in problems:
                problem.check()

    def test_a_thread_with_no_context_on_each_device(self):
        for device in range(torch.cuda.device_count()):
            problem = Problem(MANY_PLANES, f"cuda:{device}")
            with ThreadPoolExecutor(1) as pool:
                pool.submit(problem.run).result()
            problem.check()

    def test_closing_waits_for_the_kernels(self):
        problem = Problem(SMALL)
        with kiln.open(PATH) as pack:
            problem.run(pack)
            torch.cuda._sleep(DELAY)
            problem.renew()
            problem.run(pack)
        self.assertTrue(torch.cuda.current_stream().query())
        problem.check()

    def test_gradcheck(self):
        x, scale = (torch.randn(s, dtype=torch.float64, device="cuda", requires_grad=True) for s in ((2, 3, 2, 3), 3))
        self.assertTrue(torch.autograd.gradcheck(Norm.apply, (x, scale)))


@unittest.skipUnless(cupy, "there is no CuPy")
class CuPy(unittest.TestCase):
    def test_results(self):
        for shape in SHAPES:
            with self.subTest(shape):
                problem = Problem(shape)
                problem.run(tensors=problem.as_cupy())
                problem.check()

    def test_the_launch_follows_earlier_work_on_the_current_stream(self):
        problem, stream = Problem(SMALL), cupy.cuda.Stream(non_blocking=True)
        arrays = problem.as_cupy()
        with stream:
            problem.run(tensors=arrays)
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
                torch.cuda._sleep(DELAY)
                problem.renew()
            problem.run(tensors=arrays)  # PyTorch's current stream is another again
        self.assertFalse(stream.done)
        problem.check()

    def test_a_graph(self):
        for shape in SHAPES:
            with self.subTest(shape):
                problem, stream = Problem(shape), cupy.cuda.Stream(non_blocking=True)
                arrays = problem.as_cupy()
                with stream:
                    stream.begin_capture()
                    try:
                        problem.run(kiln.open(PATH), arrays)
                    finally:
                        graph = stream.end_capture()
                cupy.get_default_memory_pool().free_all_blocks()
                for _ in range(3):
                    problem.renew()
                    torch.cuda.synchronize()
                    graph.launch(stream)
                    problem.check()


unittest.main(verbosity=2)
