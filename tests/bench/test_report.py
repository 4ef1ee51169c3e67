import json
import subprocess
import sys
from xml.etree import ElementTree

import report
from invariance import Trial, store_trials
from scratch import ScratchTest

# Model a takes 3 * 10 + 20 = 50 us, the fastest libraries 3 * 20 + 15 = 75, torch.compile 40 and the copies 25.
RESULTS = """op,dtype,layout,model,count,key,kiln_us,untuned_us,general_us,peer,peer_us,floor_us
norm_fwd,f16,nhwc,a,3,norm_fwd dtype=f16 layout=nhwc n=1,10,10,20,torch_compile,5,1
norm_fwd,f16,nhwc,a,1,norm_fwd dtype=f16 layout=nhwc n=2,20,30,40,pytorch,15,1
norm_fwd,f16,nhwc,b|<i>,7,norm_fwd dtype=f16 layout=nhwc n=3,2,2,6,torch_compile,10,1
norm_fwd,f32,nchw,c,1,norm_fwd n=5,1,1,1,torch_compile,7,1
norm_fwd,f32,nchw,c,1,norm_fwd n=7,1,1,1,cudnn,100,1
norm_fwd,f32,nchw,d,1,norm_fwd n=9,1,1,1,torch_compile,3,1
pool_dx,f32,,c,1,pool_dx n=1,4,5,6,cudnn,3,1
"""
TIMES = """model,key,contender,time_us
a,norm_fwd dtype=f16 layout=nhwc n=1,copy,5
a,norm_fwd dtype=f16 layout=nhwc n=1,cudnn,20
a,norm_fwd dtype=f16 layout=nhwc n=1,pytorch,90
a,norm_fwd dtype=f16 layout=nhwc n=2,copy,10
a,norm_fwd dtype=f16 layout=nhwc n=2,cudnn,16
a,norm_fwd dtype=f16 layout=nhwc n=2,torch_compile,25
b|<i>,norm_fwd dtype=f16 layout=nhwc n=3,copy,1.6
b|<i>,norm_fwd dtype=f16 layout=nhwc n=3,cudnn_f16,12
c,norm_fwd n=5,cudnn,900
c,pool_dx n=1,copy,2
"""
WORKLOADS = {"norm": "a,1\nb|<i>,1\n", "norm_odd": "c,1\nd,1\n", "pool": "c,1\n"}
MACHINE = {"gpu": "G<1>", "driver": "1.2", "pytorch": "3.4", "cudnn": "5.6", "copy_tb_per_s": 7.8}
NORM = "before\n<!-- bench/report.py: norm -->\nstale\n<!-- end -->\nbetween\n"
ODD = "<!-- bench/report.py: norm_odd -->\n<!-- end -->\nbetween\n"
POOL = "<!-- bench/report.py: pool -->\n<!-- end -->\n<!-- bench/report.py: unmeasured -->\n<!-- end -->\nafter\n"


def figures(section):
    return [line for line in section.splitlines() if line.startswith(("| norm", "| pool"))]


class Report(ScratchTest):
    def setUp(self):
        super().setUp()
        self.results = self.write("gpu.csv", RESULTS)
        self.write("gpu_times.csv", TIMES)
        for name, layers in WORKLOADS.items():
            self.write(f"workloads/{name}.csv", "model,count\n" + layers)
        self.write("gpu.json", json.dumps({"norm": MACHINE, "norm_odd": MACHINE, "pool": MACHINE}))
        self.page = self.write("docs/performance.md", NORM + ODD + POOL)
        self.write("README.md", "")

    def report(self, *flags, status=0):
        command = [sys.executable, "-B", report.__file__, "--results", self.results, "--root", self.folder, *flags]
        command += ["--workloads", self.folder / "workloads"]
        finished = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(finished.returncode, status, finished.stderr)
        return finished.stderr

    def sections(self):
        self.report()
        return self.page.read_text().split("between")

    def test_tables_are_weighted_by_count_and_keep_the_compiler_apart(self):
        norm, _, _ = self.sections()
        self.assertEqual(
            figures(norm),
            [
                "| norm_fwd | f16 | nhwc | 1.50 | 6.00 |",
                "| norm_fwd | f16 | nhwc | 0.80 | 5.00 |",
                "| norm_fwd | f16 | nhwc | 2.00 | 1.25 |",
                "| norm_fwd | f16 | nhwc | 1.00 to 1.20 | 2.00 to 3.00 | 0.75 at n=2 |",
            ],
        )
        self.assertIn("| op | dtype | layout | a | b\\|&lt;i&gt; |", norm)
        self.assertTrue(norm.startswith("before\n") and "stale" not in norm)

    def test_one_model_gets_one_table(self):
        _, _, pool = self.sections()
        self.assertEqual(figures(pool), ["| pool_dx | f32 |  | 0.75 |  | 2.00 | 1.25 | 1.50 | 0.75 at n=1 |"])
        self.assertTrue(pool.endswith("unmeasured -->\n<!-- end -->\nafter\n"))

    def test_a_figure_needs_the_time_of_every_layer(self):
        _, odd, _ = self.sections()
        self.assertEqual(
            figures(odd),
            [
                "| norm_fwd | f32 | nchw | 500.00 |  |",
                "| norm_fwd | f32 | nchw |  | 3.00 |",
                "| norm_fwd | f32 | nchw | 1.00 | 1.00 |  |",
            ],
        )

    def test_bars_are_geometric_means_of_the_main_workloads(self):
        self.report()
        chart = ElementTree.parse(self.folder / "docs/speed.svg")
        labels = [text.text for text in chart.findall("{*}text")][-6:]
        self.assertEqual(labels, ["norm_fwd", "3.00×", "2.00×", "pool_dx", "0.75×", "not measured"])
        library, compiler, pool = (float(bar.get("width")) for bar in chart.findall("{*}rect")[-3:])
        self.assertAlmostEqual(library / pool, 4, delta=0.01)
        self.assertAlmostEqual(library / compiler, 1.5, delta=0.01)

    def test_check_notices_each_stale_file_and_writes_nothing(self):
        self.assertIn("performance.md is not current", self.report("--check", status=1))
        self.assertEqual(self.page.read_text(), NORM + ODD + POOL)
        self.report()
        self.report("--check")
        self.write("docs/speed.svg", "<svg/>")
        self.assertIn("speed.svg is not current", self.report("--check", status=1))

    def test_invariance_needs_a_place_and_has_a_headline(self):
        store_trials(self.results, [Trial("pool_dx", "f32", "", 8, 8, "kiln", (2, 7), (7,))])
        self.assertIn("no place for invariance", self.report(status=1))

        place = "<!-- bench/report.py: invariance -->\n<!-- end -->\n"
        self.write("docs/performance.md", NORM + ODD + POOL + place)
        readme = self.write("README.md", place)
        self.report()
        self.assertIn("| pool_dx | f32 |  | 1 of 2 |", self.page.read_text())
        self.assertIn("1 of 2 with Kiln", readme.read_text())
        readme.write_text(place)
        self.assertIn("README.md is not current", self.report("--check", status=1))

    def test_a_workload_with_no_place_is_refused(self):
        self.write("docs/performance.md", NORM + ODD)
        self.assertIn("no place for pool", self.report(status=1))
