from layers import BadInput
from rows import Row, read_rows, store_rows
from scratch import ScratchTest

HEADER = "op,dtype,layout,model,count,key,kiln_us,untuned_us,general_us,peer,peer_us,floor_us\n"


def row(op, n, us=1.0, model="net"):
    return Row(op, "f32", "nchw", model, 2, f"{op} n={n}", us, 2.0, 3.0, "cudnn", 4.0, 0.5)


class Results(ScratchTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "results/gpu.csv"

    def test_the_text_is_in_order_of_size_whatever_came_first(self):
        store_rows(self.path, [row("norm", 128, 1.23456), row("gemm", 1, model='a, "b"')])
        store_rows(self.path, [row("norm", 64)])
        self.assertEqual(
            self.path.read_text(),
            HEADER + 'gemm,f32,nchw,"a, ""b""",2,gemm n=1,1.000,2.000,3.000,cudnn,4.000,0.500\n'
            "norm,f32,nchw,net,2,norm n=64,1.000,2.000,3.000,cudnn,4.000,0.500\n"
            "norm,f32,nchw,net,2,norm n=128,1.235,2.000,3.000,cudnn,4.000,0.500\n",
        )
        self.assertEqual(list(self.path.parent.iterdir()), [self.path])

    def test_a_row_replaces_only_its_own(self):
        store_rows(self.path, [row("norm", 1), row("norm", 2), row("norm", 1, model="other")])
        store_rows(self.path, [row("norm", 1, 9.0)])
        self.assertEqual(read_rows(self.path), [row("norm", 1, 9.0), row("norm", 2), row("norm", 1, model="other")])

    def test_a_whole_run_replaces_only_its_family(self):
        store_rows(self.path, [row("gemm", 1), row("norm", 1), row("norm", 2)])
        store_rows(self.path, [row("norm", 3)], replaced_ops={"norm"})
        self.assertEqual(read_rows(self.path), [row("gemm", 1), row("norm", 3)])

    def test_a_damaged_file_is_refused_and_kept(self):
        for text, message in [
            (HEADER + "norm,f32,nchw,net,2,norm n=1,nan,2,3,cudnn,4,1\n", "gpu.csv:2: kiln_us='nan'"),
            (HEADER + "norm,f32,nchw,net,many,norm n=1,1,2,3,cudnn,4,1\n", "gpu.csv:2: count='many'"),
            ("model,count\nnet,1\n", "the columns must be op,dtype"),
            ("a line of notes\n", "the columns must be op,dtype"),
        ]:
            self.write("results/gpu.csv", text)
            with self.subTest(text=text), self.assertRaisesRegex(BadInput, message):
                store_rows(self.path, [row("gemm", 1)])
            self.assertEqual(self.path.read_text(), text)
