"""NVIDIA's libraries through ctypes, so that they are not charged with loading a framework."""

from ctypes import CDLL, byref, c_int, c_size_t, c_void_p

from problem import Floats
from stopwatch import installed_files


def find_library(package: str, name: str) -> str:
    for path in installed_files(package):
        if path.name == name:
            return str(path)
    raise FileNotFoundError(f"the package {package} has no {name}")


class Library:
    """One whose functions return 0 for success. A Python int is passed as a C int, and None as a null pointer."""

    def __init__(self, path: str) -> None:
        self.functions = CDLL(path)

    def call(self, name: str, *arguments: object) -> None:
        if status := self.functions[name](*arguments):
            raise RuntimeError(f"{name} failed with status {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        """Calls a function that writes a handle or an address through its first parameter."""
        created = c_void_p()
        self.call(name, byref(created), *arguments)
        return created


class Context:
    """Device 0's primary context, made current."""

    def __init__(self) -> None:
        self.driver = Library("libcuda.so.1")
        device = c_int()
        self.driver.call("cuInit", 0)
        self.driver.call("cuDeviceGet", byref(device), 0)
        self.driver.call("cuCtxSetCurrent", self.driver.create("cuDevicePrimaryCtxRetain", device))

    def upload(self, array: Floats) -> c_void_p:
        address = self.driver.create("cuMemAlloc_v2", c_size_t(array.nbytes))
        self.driver.call("cuMemcpyHtoD_v2", address, c_void_p(array.ctypes.data), c_size_t(array.nbytes))
        self.synchronise()
        return address

    def download(self, address: c_void_p, array: Floats) -> None:
        self.driver.call("cuMemcpyDtoH_v2", c_void_p(array.ctypes.data), address, c_size_t(array.nbytes))

    def synchronise(self) -> None:
        self.driver.call("cuCtxSynchronize")
