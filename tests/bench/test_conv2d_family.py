import itertools
import unittest
from importlib.util import find_spec
from unittest.mock import patch

from layers import Key

if not find_spec("torch"):
    raise unittest.SkipTest("it needs PyTorch")

import torch
from contenders import check_outputs, in_f64
from families import conv2d

USUAL = "n=2 c=6 h=10 w=7 k=4 r=3 s=3 stride_h=1 stride_w=1 pad_h=0 pad_w=0 dilation_h=1 dilation_w=1 groups=1"
UNEVEN = "s=2 stride_h=3 stride_w=2 pad_h=2 pad_w=1 dilation_h=2 groups=2"
SKIPPING = "r=1 s=1 stride_h=2 stride_w=2"
DEPTHWISE = "k=6 stride_h=2 stride_w=2 pad_h=1 pad_w=1 groups=6"


def key(op, layout, shape=""):
    return Key.parse(f"{op} dtype=f32 math=strict layout={layout} out_dtype=f32 {USUAL} {shape}")


def cudnn_forward(x, weight, padding, stride, dilation, groups, benchmark, deterministic, allow_tf32):
    return torch.conv2d(x, weight, None, stride, padding, dilation, groups)


def cudnn_transpose(x, weight, padding, output_padding, stride, dilation, groups, benchmark, deterministic, allow_tf32):
    return torch.conv_transpose2d(x, weight, None, stride, padding, output_padding, groups, dilation)


@patch.object(conv2d, "DEVICE", "cpu")
@patch.object(torch, "cudnn_convolution", cudnn_forward)
@patch.object(torch, "cudnn_convolution_transpose", cudnn_transpose)
class Convolution(unittest.TestCase):
    def test_every_peer_agrees_with_the_formula(self):
        for parts in itertools.product(conv2d.INPUTS, ("nchw", "nhwc"), ("", UNEVEN, SKIPPING, DEPTHWISE)):
            case = key(*parts)
            given = conv2d.inputs(case)
            expected = conv2d.formula(case, in_f64(given))
            for name, peer in conv2d.peers(case).items():
                with self.subTest(key=parts, peer=name):
                    outputs = peer.finish(peer.call(peer.prepare(given)))
                    self.assertEqual([x.shape for x in outputs.values()], [x.shape for x in expected.values()])
                    check_outputs(outputs, expected, conv2d.tolerance(case))

    def test_nhwc_is_dense_for_kiln_and_channels_last_for_the_peer(self):
        case = key("conv2d_dgrad", "nhwc", UNEVEN)
        given = conv2d.inputs(case)
        self.assertEqual({name: x.shape for name, x in given.items()}, {"dy": (2, 4, 4, 4), "weight": (4, 3, 2, 3)})
        self.assertTrue(all(x.is_contiguous() for x in given.values()))
        prepared = conv2d.peers(case)["cudnn"].prepare(given)
        self.assertEqual(set(prepared), {"dy", "x", "weight"})
        self.assertTrue(all(x.clone().is_contiguous(memory_format=torch.channels_last) for x in prepared.values()))

    def test_only_nchw_depthwise_layers_have_pytorch_as_a_peer(self):
        self.assertEqual(list(conv2d.peers(key("conv2d_dgrad", "nchw", DEPTHWISE))), ["pytorch", "cudnn"])
        self.assertEqual(list(conv2d.peers(key("conv2d_wgrad", "nchw", DEPTHWISE))), ["pytorch"])
        self.assertEqual(list(conv2d.peers(key("conv2d_fwd", "nhwc", DEPTHWISE))), ["cudnn"])
        self.assertEqual(list(conv2d.peers(key("conv2d_fwd", "nchw", UNEVEN))), ["cudnn"])

    def test_skipped_pixels_are_not_read_but_their_gradient_is_written(self):
        self.assertEqual(conv2d.unread_bytes(key("conv2d_fwd", "nchw", SKIPPING)), 2 * 6 * (10 * 7 - 5 * 4) * 4)
        self.assertEqual(conv2d.unread_bytes(key("conv2d_dgrad", "nchw", SKIPPING)), 0)
        self.assertEqual(conv2d.unread_bytes(key("conv2d_wgrad", "nchw", DEPTHWISE)), 0)
