"""test_devices.py PACK: devices, streams and workspaces, with pretended libraries on the driver of streams.c.

test_gpu.py has the real ones.
"""

import contextlib
import ctypes
import gc
import sys
import unittest
from types import SimpleNamespace

import kiln
import numpy as np
from refusals import RefusingCase

PATH = sys.argv.pop(1)
DRIVER = ctypes.CDLL("libcuda.so.1")
DRIVER.first_stream.restype = DRIVER.first_parameter.restype = ctypes.c_size_t
CAPSULE_POINTER = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
STREAMS = {}  # (library, device): the current one
ALLOCATED = []
SMALL, LARGE = 64, 1 << 20  # columns; each takes 4 bytes of the workspace


class OnGpu:
    def __init__(self, shape, device=0, dtype="f4"):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        spare = np.empty(size + 256, "u1")
        self.array, self.device = spare[-spare.ctypes.data % 256 :][:size].view(dtype).reshape(shape), device

    def __dlpack__(self, stream=None):
        capsule = self.array.__dlpack__()
        (ctypes.c_int32 * 2).from_address(CAPSULE_POINTER(capsule, b"dltensor") + 8)[:] = 2, self.device
        return capsule


class Torch(OnGpu):
    pass


class CuPy(OnGpu):
    pass


def allocate(library, count):
    ALLOCATED.append(library((count,), current_device(), "u1"))
    return ALLOCATED[-1]


sys.modules["torch"] = SimpleNamespace(
    Tensor=Torch,
    _C=SimpleNamespace(_cuda_getCurrentRawStream=lambda device: STREAMS.get((Torch, device), 0)),
    utils=SimpleNamespace(dlpack=SimpleNamespace(to_dlpack=Torch.__dlpack__)),
    empty=lambda count, dtype, device: allocate(Torch, count),
    device=lambda kind, index: index,
    uint8=None,
)
sys.modules["cupy"] = SimpleNamespace(
    ndarray=CuPy,
    cuda=SimpleNamespace(get_current_stream=lambda device: SimpleNamespace(ptr=STREAMS.get((CuPy, device), 0))),
    empty=lambda count, dtype: allocate(CuPy, count),
)


def current_device():
    device = ctypes.c_int()
    return None if DRIVER.cuCtxGetDevice(ctypes.byref(device)) else device.value


@contextlib.contextmanager
def capture():
    STREAMS.update({(Torch, 0): 0x50, (CuPy, 0): 0x50})
    DRIVER.set_capturing(True)
    try:
        yield
    finally:
        DRIVER.set_capturing(False)


class Launching(RefusingCase):
    def setUp(self):
        STREAMS.clear()
        ALLOCATED.clear()
        self.pack = kiln.open(PATH)

    def launch(self, library, columns=SMALL, device=0):
        """Returns the workspace's address."""
        DRIVER.forget_launches()
        x = library((2, columns), device)
        self.pack.call("column_sum", x=x, y=library((columns,), device))
        self.assertEqual(DRIVER.first_parameter(2), x.array.ctypes.data)
        return DRIVER.first_parameter(3)


class Devices(Launching):
    def test_the_stream_is_the_librarys_for_the_tensors_device(self):
        STREAMS.update({(Torch, 0): 0x10, (Torch, 1): 0x20, (CuPy, 0): 0x30, (CuPy, 1): 0x40})
        for (library, device), stream in [*STREAMS.items(), ((OnGpu, 1), 0)]:
            self.launch(library, device=device)
            self.assertEqual(DRIVER.first_stream(), stream)

    def test_a_plan_follows_its_tensors_and_leaves_the_threads_context(self):
        plan = self.pack.plan("column_sum", m=2, n=LARGE)
        plan(x=CuPy((2, LARGE), 1), y=CuPy((LARGE,), 1))
        self.assertEqual([buffer.device for buffer in ALLOCATED], [1])
        self.assertIsNone(current_device())

    def test_places_that_do_not_go_together(self):
        STREAMS[Torch, 0] = 0x10
        for x, y, message in [
            (Torch((2, 4)), Torch((4,), 1), "y is on GPU 1, but x is on GPU 0"),
            (Torch((2, 4)), np.zeros(4, "f4"), "y is on the CPU, but x is on GPU 0"),
            (np.zeros((2, 4), "f4"), Torch((4,)), "x is on the CPU, but kernels run on a GPU"),
            (Torch((2, 4), 2), Torch((4,), 2), "there is no CUDA device 2"),
            (Torch((2, 4)), CuPy((4,)), "x and y come from libraries whose current streams differ"),
        ]:
            with self.subTest(message), self.refused(message):
                self.pack.call("column_sum", x=x, y=y)

    def test_a_small_workspace_is_its_streams_own(self):
        first = self.launch(Torch)
        others = [self.launch(Torch, device=1)]
        self.assertEqual(self.launch(Torch), first)
        STREAMS[Torch, 0] = 0x10
        others.append(self.launch(Torch))
        self.assertEqual((len({first, *others}), ALLOCATED), (3, []))

    def test_a_large_workspace_is_the_librarys(self):
        for library in Torch, CuPy:
            self.assertEqual(self.launch(library, LARGE), ALLOCATED[-1].array.ctypes.data)
        with self.refused("pass a workspace of 4194304 bytes"):
            self.launch(OnGpu, LARGE)

    def test_a_graph_shares_no_workspace(self):
        STREAMS[CuPy, 0] = 0x50
        outside = self.launch(CuPy)
        self.pack = kiln.open(PATH)  # so that loading happens in the capture too
        with capture():
            self.assertEqual(len({outside, self.launch(CuPy), self.launch(CuPy)}), 3)
            self.assertEqual(ALLOCATED, [])
            self.assertEqual(self.launch(Torch), ALLOCATED[0].array.ctypes.data)

    def test_only_close_unloads_and_only_after_waiting(self):
        before = DRIVER.count_libraries()
        self.launch(Torch)
        self.pack.close()
        self.assertEqual(ctypes.c_int.in_dll(DRIVER, "libraries_at_last_wait").value, before + 1)
        self.assertEqual(DRIVER.count_libraries(), before)

        self.pack = kiln.open(PATH)
        self.launch(Torch)
        self.pack = kiln.open(PATH)
        gc.collect()
        with capture():
            self.launch(Torch)
        self.pack.close()
        self.assertEqual(DRIVER.count_libraries(), before + 2)


class ManyStreams(Launching):
    """Last, since it takes all the workspaces that streams may keep."""

    def test_later_streams_borrow(self):
        for stream in range(0x1000, 0x1040):
            STREAMS[Torch, 0] = stream
            workspace = self.launch(Torch)
        self.assertEqual(workspace, ALLOCATED[-1].array.ctypes.data)


unittest.main()
