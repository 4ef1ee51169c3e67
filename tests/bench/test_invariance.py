from dataclasses import replace

from invariance import Trial, headline, paragraphs, read_trials, store_trials
from layers import BadInput
from scratch import ScratchTest

HEADER = "op,dtype,layout,k,n,contender,sizes,changed\n"
KILN = Trial("gemm_fwd", "bf16", "nk", 64, 8, "kiln", (2, 7, 16), ())
CUBLAS = replace(KILN, contender="cublas", changed=(7, 16))


class Invariance(ScratchTest):
    def setUp(self):
        super().setUp()
        self.results = self.folder / "gpu.csv"

    def test_a_trial_replaces_only_its_own(self):
        self.assertEqual(read_trials(self.results), [])
        store_trials(self.results, [KILN, replace(CUBLAS, changed=(2,))])
        store_trials(self.results, [CUBLAS])
        self.assertEqual(
            (self.folder / "gpu_invariance.csv").read_text(),
            HEADER + "gemm_fwd,bf16,nk,64,8,cublas,2 7 16,7 16\ngemm_fwd,bf16,nk,64,8,kiln,2 7 16,\n",
        )
        store_trials(self.results, [], is_dropped=lambda trial: trial.contender == "cublas")
        self.assertEqual(read_trials(self.results), [KILN])

    def test_a_damaged_file_is_refused(self):
        for cells, message in [("64,8,kiln,two,", "whole numbers"), ("64,8,kiln,2,3", "among the sizes")]:
            self.write("gpu_invariance.csv", f"{HEADER}gemm_fwd,bf16,nk,{cells}\n")
            with self.subTest(cells=cells), self.assertRaisesRegex(BadInput, f"csv:2: .*{message}"):
                read_trials(self.results)

    def test_batches_are_counted_over_the_shapes(self):
        trials = [CUBLAS, replace(CUBLAS, n=16, changed=()), KILN, replace(KILN, n=16), replace(KILN, op="gemm_dx")]
        self.assertEqual(
            paragraphs(trials)[1].splitlines(),
            [
                "| op | dtype | layout | Kiln | cuBLAS |",
                "|---|---|---|---|---|",
                "| gemm_dx | bf16 | nk | 3 of 3 |  |",
                "| gemm_fwd | bf16 | nk | 6 of 6 | 4 of 6 |",
            ],
        )
        self.assertRegex(headline(trials), "9 of 9 .*Kiln.* 4 of 6 .*cuBLAS")
