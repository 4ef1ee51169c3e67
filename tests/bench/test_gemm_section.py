import unittest
from dataclasses import replace

from report import fill_readme
from rows import Row
from sections import load_section

MACHINE = {"gpu": "G1", "driver": "1.2", "pytorch": "3.4"}


def row(name, dtype, layout, m, cublas_us, count=1, more=""):
    """Kiln takes 10 us when tuned, 11 untuned and 20 in general."""
    key = f"gemm_{name} m={m} k=1000 n=500{more}"
    return Row(f"gemm_{name}", dtype, layout, "net", count, key, 10, 11, 20, 1, {"cublas": cublas_us})


ROWS = [
    row("fwd", "bf16", "kn", 1024, 20, count=32),
    replace(row("fwd", "bf16", "kn", 4096, 80), untuned_us=44),
    row("fwd", "bf16", "kn", 512, 5),
    row("fwd", "bf16", "kn", 128, 12),
    row("fwd", "bf16", "nk", 1, 13),
    row("dw", "bf16", "nk", 1, 9),
    row("dw", "bf16", "nk", 1, 8, more=" out_dtype=bf16"),
    row("dw", "f32", "nk", 512, 3),
]


class GemmSection(unittest.TestCase):
    def setUp(self):
        self.section = load_section("gemm")

    def lines(self, rows, paragraph):
        return self.section.paragraphs(rows, MACHINE)[paragraph].splitlines()[2:]

    def test_a_case_is_the_unweighted_mean_of_its_shapes(self):
        self.assertEqual(
            self.lines(ROWS, 1)[0],
            "| bf16 fwd kn, m from 1024 | 2 | 4.00 | 2.00 at m=1024 k=1000 n=500 | 2.20; 4.40 | 2.00; 2.00 |",
        )

    def test_512_rows_of_the_forward_pass_count_only_for_the_worst_shape(self):
        cases = [line.strip("| ").split(" | ") for line in self.lines(ROWS, 1)]
        self.assertEqual(
            [cells[:3] for cells in cases[1:-1]],
            [
                ["bf16 fwd kn, m up to 128", "1", "1.20"],
                ["bf16 fwd nk, m up to 128", "1", "1.30"],
                ["bf16 dw nk, to f32", "1", "0.90"],
                ["bf16 dw nk, to bf16", "1", "0.80"],
                ["f32 dw nk, m from 512", "1", "0.30"],
            ],
        )
        self.assertEqual(cases[-1][:2], ["all bf16", "7"])
        self.assertEqual(cases[-1][3], "0.50 at m=512 k=1000 n=500 in bf16 fwd kn")

    def test_what_was_not_timed_is_left_empty(self):
        rows = [replace(ROWS[0], others_us={}, general_us=None), ROWS[1]]
        self.assertEqual(self.lines(rows, 1)[0], "| bf16 fwd kn, m from 1024 | 2 |  |  | 2.20; 4.40 |  |")
        self.assertEqual(self.lines(rows, 3)[0], "| 1024 | 1000 | 500 | 10.0; none |")

    def test_the_chart_has_a_figure_for_each_case(self):
        figures, _ = self.section.bars(ROWS[:5])
        self.assertEqual([round(figure, 2) for figure in figures], [4, 1.2, 1.3])

    def test_the_readme_has_figures_only_when_they_were_measured(self):
        place = "<!-- bench/report.py: gemm -->\n<!-- end -->"
        filled = fill_readme(place, {"gemm": ROWS[:7]}, [])
        self.assertIn("1.20 to 1.30 for that of up to 128 rows", filled)
        self.assertNotIn("f32", filled)
        self.assertEqual(fill_readme(filled, {}, []), place)

    def test_extra_rows_have_their_rates(self):
        self.section = load_section("gemm_extra_sm80")
        self.assertEqual(
            self.lines([row("fwd", "tf32", "nk", 4000, 8)], 1),
            ["| tf32 fwd nk | 4000 | 1000 | 500 | 10.0; 8.0 | 400; 500 | 0.80 | 1.10 | 2.00 |"],
        )
