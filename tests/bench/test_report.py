import json
import subprocess
import sys
from xml.etree import ElementTree

import report
from scratch import ScratchTest

# Model a takes 3 * 10 + 20 = 50 us, its peers 3 * 20 + 15 = 75 us, and its floor is 3 * 5 + 10 = 25 us.
RESULTS = """op,dtype,layout,model,count,key,kiln_us,untuned_us,general_us,peer,peer_us,floor_us
norm_fwd,f16,nhwc,a,3,norm_fwd dtype=f16 layout=nhwc n=1,10,10,20,cudnn,20,5
norm_fwd,f16,nhwc,a,1,norm_fwd dtype=f16 layout=nhwc n=2,20,30,40,pytorch,15,10
norm_fwd,f16,nhwc,b|<i>,7,norm_fwd dtype=f16 layout=nhwc n=3,2,2,6,cudnn,12,1.6
gemm_dx,f32,,c,1,gemm_dx n=1,4,4,4,cublas,3,2
"""
MACHINE = {"gpu": "G<1>", "driver": "1.2", "pytorch": "3.4", "cudnn": "5.6", "copy_tb_per_s": 7.8}
NORM = "before\n<!-- bench/report.py: norm -->\nstale\n<!-- end -->\nbetween\n"
GEMM = "<!-- bench/report.py: gemm -->\n<!-- end -->\nafter\n"


class Report(ScratchTest):
    def setUp(self):
        super().setUp()
        self.results = self.write("gpu.csv", RESULTS)
        self.write("gpu.json", json.dumps({"norm": MACHINE, "gemm": MACHINE}))
        self.page = self.write("performance.md", NORM + GEMM)

    def report(self, *flags, status=0):
        command = [sys.executable, "-B", report.__file__, "--results", self.results, "--docs", self.folder, *flags]
        finished = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(finished.returncode, status, finished.stderr)
        return finished.stderr

    def test_tables_are_weighted_by_count_and_go_to_their_family(self):
        self.report()
        norm, gemm = self.page.read_text().split("between")
        self.assertEqual(
            [line for line in norm.splitlines() if line.startswith("| norm")],
            [
                "| norm_fwd | f16 | nhwc | 1.50 | 6.00 |",
                "| norm_fwd | f16 | nhwc | 2.00 | 1.25 |",
                "| norm_fwd | f16 | nhwc | 1.00 to 1.20 | 2.00 to 3.00 | cudnn 2, pytorch 1 | 0.75 at n=2 |",
            ],
        )
        self.assertIn("| op | dtype | layout | a | b\\|&lt;i&gt; |", norm)
        self.assertIn("| gemm_dx | f32 |  | 0.75 |", gemm)
        self.assertTrue(norm.startswith("before\n") and gemm.endswith("after\n") and "stale" not in norm)

    def test_bars_are_geometric_means(self):
        self.report()
        chart = ElementTree.parse(self.folder / "speed.svg")
        self.assertLessEqual({"3.00×", "0.75×"}, {text.text for text in chart.findall("{*}text")})
        norm, gemm = (float(bar.get("width")) for bar in chart.findall("{*}rect"))
        self.assertAlmostEqual(norm / gemm, 4, delta=0.01)

    def test_check_notices_each_stale_file_and_writes_nothing(self):
        self.assertIn("performance.md is not current", self.report("--check", status=1))
        self.assertEqual(self.page.read_text(), NORM + GEMM)
        self.report()
        self.report("--check")
        self.write("speed.svg", "<svg/>")
        self.assertIn("speed.svg is not current", self.report("--check", status=1))

    def test_a_family_with_no_place_is_refused(self):
        self.write("performance.md", NORM)
        self.assertIn("no place for gemm_dx", self.report(status=1))
