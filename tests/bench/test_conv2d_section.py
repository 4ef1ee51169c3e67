import unittest
from dataclasses import replace

from layers import WORKLOADS, read_workload
from report import fill_readme
from rows import Row
from sections import load_section

MACHINE = {"gpu": "G1", "driver": "1.2", "pytorch": "3.4", "cudnn": "5.6"}
SECTION = load_section("conv2d")


def row(name, dtype, model, c, peer_us, count=1, more=""):
    """Kiln takes 10 us when tuned and 11 untuned, and the floor is 4."""
    key = f"conv2d_{name} n=2 c={c} h=14 w=14 k=8 r=3 s=3{more}"
    layout = "nhwc" if dtype == "bf16" else "nchw"
    return Row(f"conv2d_{name}", dtype, layout, model, count, key, 10, 11, None, 4, {"cudnn": peer_us})


ROWS = [
    row("fwd", "f32", "resnet50", 8, 12),
    row("fwd", "tf32", "resnet50", 8, 30),
    row("dgrad", "bf16", "mobilenet_v2", 8, 7, more=" stride_h=2 stride_w=2 groups=8"),
    row("fwd", "bf16", "mobilenet_v2", 16, 5),
    row("wgrad", "bf16", "resnet50", 8, 9.99),
    row("fwd", "bf16", "resnet50", 8, 25, count=3),
    row("fwd", "bf16", "resnet50", 16, 5),
]


def lines(rows, paragraph):
    return SECTION.paragraphs(rows, MACHINE)[paragraph].splitlines()


class ConvolutionSection(unittest.TestCase):
    def test_a_case_is_weighted_by_count_and_has_its_targets(self):
        self.assertEqual(
            lines(ROWS, 1)[2:],
            [
                "| bf16 nhwc | ResNet-50 | fwd | 2.00 | 1.0 | 1.4 | 40 | 80 | 16 | 1.10 |",
                "| bf16 nhwc | ResNet-50 | wgrad | 1.00 | 0.9 | 1.5 | 10 | 10 | 4 | 1.10 |",
                "| bf16 nhwc | MobileNetV2 | fwd | 0.50 | 1.1 | 1.5 | 10 | 5 | 4 | 1.10 |",
                "| bf16 nhwc | MobileNetV2 | dgrad | 0.70 | 1.1 | 1.5 | 10 | 7 | 4 | 1.10 |",
                "| TF32 nchw | ResNet-50 | fwd | 3.00 | 1.0 | 2.0 | 10 | 30 | 4 | 1.10 |",
                "| strict f32 nchw | ResNet-50 | fwd | 1.20 | 0.9 | 1.3 | 10 | 12 | 4 | 1.10 |",
            ],
        )

    def test_a_layer_that_loses_is_listed_for_each_model_that_has_it(self):
        headings, _, *layers = lines(ROWS, 3)
        self.assertTrue(headings.endswith("| groups | bf16 fwd | bf16 dgrad |"))
        self.assertEqual(
            layers,
            [
                "| ResNet-50 | 16 | 8 | 14 | 3 | 1 | 1 | 0.50 |  |",
                "| MobileNetV2 | 8 | 8 | 14 | 3 | 2 | 8 |  | 0.70 |",
                "| MobileNetV2 | 16 | 8 | 14 | 3 | 1 | 1 | 0.50 |  |",
            ],
        )
        self.assertEqual(lines(ROWS[:2], 2), ["No layer is slower than its peer."])

    def test_every_layer_has_its_times_before_the_totals(self):
        title, resnet, *_, totals = SECTION.every_layer([replace(ROWS[0], others_us={}), *ROWS[1:]])
        self.assertEqual(title, "**ResNet-50: Kiln/peer, us**")
        headings, _, *layers = resnet.splitlines()
        self.assertTrue(headings.endswith("| count | bf16 fwd | bf16 wgrad | bf16 dgrad | TF32 fwd | strict f32 fwd |"))
        self.assertEqual(
            layers,
            [
                "| 8 8 14 3 1 1 | 3 | 10.0/25.0 | 10.0/10.0 |  | 10.0/30.0 | 10.0 |",
                "| 16 8 14 3 1 1 | 1 | 10.0/5.0 |  |  |  |  |",
            ],
        )
        self.assertEqual(totals.splitlines()[:3], lines(ROWS, 1)[:3])

    def test_what_has_no_peer_or_target_is_left_empty(self):
        rows = [replace(ROWS[0], model="net", others_us={})]
        self.assertEqual(lines(rows, -1)[2:], ["| strict f32 nchw | net | fwd |  |  |  | 10 |  | 4 | 1.10 |"])

    def test_the_chart_has_a_figure_for_each_model_and_type(self):
        figures, _ = SECTION.bars([row for row in ROWS if row.op == "conv2d_fwd"])
        self.assertEqual(figures, [2, 0.5, 3, 1.2])

    def test_the_readme_has_the_range_of_the_passes(self):
        filled = fill_readme("<!-- bench/report.py: conv2d -->\n<!-- end -->", {"conv2d": ROWS}, [])
        self.assertIn("- in bf16 nhwc: 1.00 to 2.00 for ResNet-50; 0.50 to 0.70 for MobileNetV2\n", filled)
        self.assertIn("- in strict f32 nchw, forward: 1.20 for ResNet-50\n", filled)

    def test_the_layers_of_resnet_are_those_of_the_workload(self):
        layers = read_workload(WORKLOADS / "conv2d.csv")
        self.assertEqual({layer.model for layer in layers}, set(SECTION.MODELS))
        self.assertEqual(
            read_workload(WORKLOADS.parent / "resnet50/conv2d.csv"),
            [layer for layer in layers if layer.model == "resnet50"],
        )
