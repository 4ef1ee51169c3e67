"""Launches what `kiln extract` wrote, with the NVIDIA driver alone. Its words are those of `kiln run`, on raw files:

python3 loader.py DIR x=x.bin scale=2 --out y=y.bin
"""

import argparse
import json
import struct
from ctypes import CDLL, Structure, addressof, byref, c_int, c_size_t, c_uint, c_uint64, c_void_p, create_string_buffer
from pathlib import Path

FORMATS = dict(f16="e", f32="f", f64="d", i8="b", u8="B", i16="h", u16="H", i32="i", u32="I", i64="q", u64="Q")
DEVICE_ATTRIBUTES = dict(
    multiprocessors=16, l2_bytes=38, threads_per_multiprocessor=39, shared_per_multiprocessor=81, shared_per_block=97
)
CAPABILITY_MAJOR, CAPABILITY_MINOR, BINARY_IS_PRESERVED = 75, 76, 1

driver = CDLL("libcuda.so.1")


class LaunchAttribute(Structure):
    _fields_ = [("id", c_uint64), ("value", c_uint * 16)]


class LaunchConfig(Structure):
    _fields_ = [
        ("grid", c_uint * 3),
        ("block", c_uint * 3),
        ("shared_bytes", c_uint),
        ("stream", c_void_p),
        ("attributes", c_void_p),
        ("attribute_count", c_uint),
    ]


def call(function, *arguments):
    if result := getattr(driver, function)(*arguments):
        raise SystemExit(f"{function} failed with {result}")


def ask(kind, function, *arguments):
    """For a function whose first parameter is its answer."""
    answer = kind()
    call(function, byref(answer), *arguments)
    return answer


def array(kind, values):
    return (kind * len(values))(*values)


def start_device(description):
    call("cuInit", 0)
    device = ask(c_int, "cuDeviceGet", 0)
    call("cuCtxSetCurrent", ask(c_void_p, "cuDevicePrimaryCtxRetain", device))

    def attribute(number):
        return ask(c_int, "cuDeviceGetAttribute", number, device).value

    facts = {name: attribute(number) for name, number in DEVICE_ATTRIBUTES.items()}
    facts["sm"] = 10 * attribute(CAPABILITY_MAJOR) + attribute(CAPABILITY_MINOR)
    for name, value in description["device"].items():
        if facts[name] != value:
            raise SystemExit(f"the description is for {name}={value}, and this device has {facts[name]}")


def upload(content):
    address = ask(c_uint64, "cuMemAlloc_v2", c_size_t(max(1, len(content))))
    call("cuMemcpyHtoD_v2", address, content, c_size_t(len(content)))
    return address.value


def download(address, size):
    content = create_string_buffer(size)
    call("cuMemcpyDtoH_v2", content, c_uint64(address), c_size_t(size))
    return content.raw


def bind(argument, value, is_written):
    """A scalar's bytes, or a tensor's address."""
    name = argument["name"]
    if argument["role"] == "scalar":
        if value is None:
            return bytes.fromhex(argument["default_hex"])
        return struct.pack("<" + FORMATS[argument["type"]], float(value) if argument["type"][0] == "f" else int(value))
    is_passed = value is not None or is_written
    if argument["passed"] == ("never" if is_passed else "always"):
        raise SystemExit(f"the description is of a call in which {name} is {argument['passed']} passed")
    if not is_passed:
        return 0
    address = upload(Path(value).read_bytes() if value else bytes(argument["bytes"]))
    if address % argument["alignment"]:
        raise SystemExit(f"{name} must be aligned to {argument['alignment']} bytes")
    return address


def encode(tensor_map, address):
    if not address:
        return bytes(128)
    storage = create_string_buffer(2 * 128)
    start = -addressof(storage) % 128
    if tensor_map["function"] == "cuTensorMapEncodeTiled":
        box = [array(c_uint, tensor_map["boxDim"])]
    else:
        box = [array(c_int, tensor_map[f"pixelBox{side}Corner"]) for side in ("Lower", "Upper")]
        box += [tensor_map["channelsPerPixel"], tensor_map["pixelsPerColumn"]]
    call(
        tensor_map["function"],
        byref(storage, start),
        tensor_map["tensorDataType"],
        tensor_map["tensorRank"],
        c_void_p(address),
        array(c_uint64, tensor_map["globalDim"]),
        array(c_uint64, tensor_map["globalStrides"]),
        *box,
        array(c_uint, tensor_map["elementStrides"]),
        *(tensor_map[name] for name in ("interleave", "swizzle", "l2Promotion", "oobFill")),
    )
    encoded = bytearray(storage.raw[start : start + 128])
    if (clear := tensor_map.get("clear")) and ask(c_int, "cuDriverGetVersion").value <= clear["up_to_driver"]:
        encoded[clear["bit"] // 8] &= ~(1 << clear["bit"] % 8)
    return bytes(encoded)


def fill(parameter, find):
    content = bytearray.fromhex(parameter["hex"])
    for patch in parameter["patches"]:
        value = find(patch)
        value = value.to_bytes(8, "little") if isinstance(value, int) else value
        content[patch["offset"] : patch["offset"] + patch["bytes"]] = value
    return create_string_buffer(bytes(content), parameter["bytes"])


def start_kernel(library, launch, find):
    function = ask(
        c_void_p, "cuKernelGetFunction", ask(c_void_p, "cuLibraryGetKernel", library, launch["symbol"].encode())
    )
    if hasattr(driver, "cuFuncLoad"):
        call("cuFuncLoad", function)
    for attribute in launch["function_attributes"]:
        call("cuFuncSetAttribute", function, attribute["id"], attribute["value"])
    attributes = array(LaunchAttribute, [(each["id"], tuple(each["value"])) for each in launch["launch_attributes"]])
    shapes = tuple(launch["grid"]), tuple(launch["block"])
    config = LaunchConfig(*shapes, launch["dynamic_shared_bytes"], None, addressof(attributes), len(attributes))
    parameters = [fill(parameter, find) for parameter in launch["parameters"]]
    call("cuLaunchKernelEx", byref(config), function, array(c_void_p, [addressof(each) for each in parameters]), None)


def run(folder, inputs, outputs):
    description = json.loads((folder / "launch.json").read_text())
    start_device(description)
    fatbin = create_string_buffer((folder / description["fatbin"]).read_bytes())
    options = array(c_int, [BINARY_IS_PRESERVED]), array(c_void_p, [1]), 1
    library = ask(c_void_p, "cuLibraryLoadData", fatbin, None, None, 0, *options)

    arguments = {argument["name"]: argument for argument in description["arguments"]}
    values = {name: bind(argument, inputs.get(name), name in outputs) for name, argument in arguments.items()}
    size = description["workspace"]["bytes"]
    workspace = upload(b"\xff" * size) if size else 0  # what it holds must not matter

    def find(source):
        if "tensor_map" in source:
            return maps[source["tensor_map"]]
        return values[source["argument"]] if "argument" in source else workspace + source["workspace"]

    maps = {each["id"]: encode(each, find(each["globalAddress"])) for each in description["tensor_maps"]}
    for launch in description["launches"]:
        start_kernel(library, launch, find)
    call("cuStreamSynchronize", None)
    for name, path in outputs.items():
        Path(path).write_bytes(download(values[name], arguments[name]["bytes"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("inputs", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--out", action="append", default=[], metavar="NAME=FILE")
    words = parser.parse_intermixed_args()
    run(words.folder, *(dict(word.split("=", 1) for word in each) for each in (words.inputs, words.out)))
