import unittest
from dataclasses import replace

from chart import draw_chart
from rows import Row
from sections import load_section

MACHINE = {"gpu": "G1", "driver": "1.2"}


def row(model, count, shape, kiln_us, error, **others):
    return Row("qgemv", "f32", "", model, count, f"qgemv {shape}", kiln_us, 2 * kiln_us, 4 * kiln_us, 1, others, error)


# At m=4, model a takes 3 * 10 + 20 = 50 us, and 60 serially. ggml takes 120, the stream 40 and the stored stream 45.
ROWS = [
    row("a", 3, "m=16 k=512 n=8", 20, 3e-7, ggml_stored=100, stream=10, stream_stored=9),
    row("a", 3, "m=4 k=512 n=8", 10, 2e-7, ggml_stored=30, stream=8, stream_stored=9, kiln_serial=12),
    row("a", 1, "type=q6_k m=4 k=256 n=8", 20, 1.5e-6, ggml_stored=30, stream=16, stream_stored=18, kiln_serial=24),
    row("b", 500, "m=4 k=1024 n=8", 4, None, ggml_stored=6, stream_stored=2),
]


class QgemvSection(unittest.TestCase):
    def setUp(self):
        self.section = load_section("qgemv")
        self.setting, self.a, self.b, _, self.matrices = self.section.paragraphs(ROWS, MACHINE)

    def test_a_model_is_weighted_by_count_for_each_m(self):
        self.assertEqual(
            self.a.splitlines(),
            [
                "| a | m=4 | m=16 |",
                "|---|---|---|",
                "| stored ggml / Kiln | 2.40 | 5.00 |",
                "| stored ggml / Kiln, untuned | 1.20 | 2.50 |",
                "| stored ggml / Kiln, general | 0.60 | 1.25 |",
                "| stored ggml / Kiln, no overlap | 2.00 |  |",
                "| stored ggml / stream | 3.00 | 10.00 |",
                "| Kiln, us | 50 | 60 |",
                "| Kiln, no overlap, us | 60 |  |",
                "| stream, us | 40 | 30 |",
                "| stored stream, us | 45 | 27 |",
                "| Kiln's worst error | 1.5e-6 | 3.0e-7 |",
                "| ggml's error, stored | 5e-3 or more | 5e-3 or more |",
            ],
        )

    def test_an_unknown_error_is_left_empty(self):
        self.assertIn("| Kiln's worst error |  |", self.b)

    def test_each_matrix_has_a_line(self):
        self.assertEqual(
            self.matrices.splitlines()[2:],
            [
                "| q4_k | 512 | 8 | 10.0; 30.0 | 20.0; 100.0 | 9.0; 9.0 |",
                "| q4_k | 1024 | 8 | 4.0; 6.0 |  | none; 2.0 |",
                "| q6_k | 256 | 8 | 20.0; 30.0 |  | 16.0; 18.0 |",
            ],
        )

    def test_it_says_whether_the_stored_times_were_scaled(self):
        self.assertIn("not scaled", self.setting)
        self.assertNotIn("each is scaled", self.setting)
        setting, *_ = self.section.paragraphs([replace(ROWS[0], others_us={"ggml_stored_scaled": 5})], MACHINE)
        self.assertIn("each is scaled", setting)
        self.assertNotIn("not scaled", setting)

    def test_the_chart_has_a_figure_for_each_model_and_m_and_says_stored(self):
        bars = self.section.bars(ROWS)
        self.assertEqual(sorted(bars[0]), [1.5, 2.4, 5])
        self.assertRegex(draw_chart("", ["library", "compiler"], {"qgemv": bars}), r"2\.62×</text>\n.*stored times")
