from layers import BadInput
from rows import Row, read_rows, store_rows
from scratch import ScratchTest

HEADER = "workload,op,dtype,layout,model,count,key,kiln_us,untuned_us,general_us,copy_us,floor_us,peers_us\n"
START = "norm,norm,f32,nchw,net,"


def row(op, n, us=1.0, model="net", workload=None):
    peers = {"pytorch": 5.0, "cudnn": 4.0}
    return Row(workload or op, op, "f32", "nchw", model, 2, f"{op} n={n}", us, 2.0, 3.0, 0.75, 0.5, peers)


class Results(ScratchTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "results/gpu.csv"

    def test_the_text_is_in_order_of_size_whatever_came_first(self):
        store_rows(self.path, [row("norm", 128, 1.23456), row("gemm", 1, model='a, "b"')])
        store_rows(self.path, [row("norm", 64)])
        self.assertEqual(
            self.path.read_text(),
            HEADER
            + 'gemm,gemm,f32,nchw,"a, ""b""",2,gemm n=1,1.000,2.000,3.000,0.750,0.500,cudnn=4.000 pytorch=5.000\n'
            "norm,norm,f32,nchw,net,2,norm n=64,1.000,2.000,3.000,0.750,0.500,cudnn=4.000 pytorch=5.000\n"
            "norm,norm,f32,nchw,net,2,norm n=128,1.235,2.000,3.000,0.750,0.500,cudnn=4.000 pytorch=5.000\n",
        )
        self.assertEqual(list(self.path.parent.iterdir()), [self.path])

    def test_a_row_replaces_only_its_own(self):
        store_rows(self.path, [row("norm", 1), row("norm", 2), row("norm", 1, model="other")])
        store_rows(self.path, [row("norm", 1, 9.0)])
        self.assertEqual(read_rows(self.path), [row("norm", 1, 9.0), row("norm", 2), row("norm", 1, model="other")])

    def test_a_whole_run_replaces_only_its_workload(self):
        others = [row("gemm", 1), row("norm", 3, workload="norm_odd")]
        store_rows(self.path, [*others, row("norm", 1), row("norm", 2)])
        store_rows(self.path, [row("norm", 3)], replaced_workload="norm")
        self.assertEqual(read_rows(self.path), [others[0], row("norm", 3), others[1]])

    def test_unknown_times_stay_unknown(self):
        text = HEADER + START + "2,norm n=1,1.000,2.000,3.000,,0.500,\n"
        self.write("results/gpu.csv", text)
        store_rows(self.path, [])
        self.assertEqual(self.path.read_text(), text)

    def test_a_damaged_file_is_refused_and_kept(self):
        for text, message in [
            (HEADER + START + "2,norm n=1,nan,2,3,1,1,cudnn=4\n", "gpu.csv:2: kiln_us='nan'"),
            (HEADER + START + "many,norm n=1,1,2,3,1,1,cudnn=4\n", "gpu.csv:2: count='many'"),
            (HEADER + START + "2,norm n=1,1,2,3,1,1,cudnn\n", "gpu.csv:2: cudnn=''"),
            ("model,count\nnet,1\n", "the columns must be workload,op"),
            ("a line of notes\n", "the columns must be workload,op"),
        ]:
            self.write("results/gpu.csv", text)
            with self.subTest(text=text), self.assertRaisesRegex(BadInput, message):
                store_rows(self.path, [row("gemm", 1)])
            self.assertEqual(self.path.read_text(), text)
