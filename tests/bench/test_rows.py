from dataclasses import replace

from layers import WORKLOADS, BadInput, Workloads
from rows import Row, read_rows, store_rows
from scratch import ScratchTest

HEADER = "op,dtype,layout,model,count,key,kiln_us,untuned_us,general_us,peer,peer_us,floor_us\n"
TIMES_HEADER = "model,key,contender,time_us\n"
ERRORS_HEADER = "model,key,kiln_error\n"
START = "norm,f32,nchw,net,"


def row(op, n, us=1.0, model="net", **others):
    return Row(op, "f32", "nchw", model, 2, f"{op} n={n}", us, 2.0, 3.0, 0.5, others or {"cudnn": 4.0, "copy": 0.75})


class Results(ScratchTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "results/gpu.csv"
        self.times = self.folder / "results/gpu_times.csv"
        self.errors = self.folder / "results/gpu_errors.csv"

    def test_the_header_is_fixed(self):
        store_rows(self.path, [])
        self.assertEqual(self.path.read_text(), HEADER)
        self.assertEqual((WORKLOADS.parent / "results/h100.csv").read_text().splitlines(keepends=True)[0], HEADER)

    def test_the_text_is_in_order_of_size_whatever_came_first(self):
        store_rows(self.path, [row("norm", 128, 1.23456), row("gemm", 1, model='a, "b"', cublas=5.0)])
        store_rows(self.path, [row("norm", 64, pytorch=6.0)])
        self.assertEqual(
            self.path.read_text(),
            HEADER + 'gemm,f32,nchw,"a, ""b""",2,gemm n=1,1.000,2.000,3.000,cublas,5.000,0.500\n'
            "norm,f32,nchw,net,2,norm n=64,1.000,2.000,3.000,pytorch,6.000,0.500\n"
            "norm,f32,nchw,net,2,norm n=128,1.235,2.000,3.000,cudnn,4.000,0.500\n",
        )
        self.assertEqual(
            self.times.read_text(),
            TIMES_HEADER + '"a, ""b""",gemm n=1,cublas,5.000\n'
            "net,norm n=64,pytorch,6.000\n"
            "net,norm n=128,copy,0.750\n"
            "net,norm n=128,cudnn,4.000\n",
        )
        self.assertEqual(set(self.path.parent.iterdir()), {self.path, self.times})

    def test_the_peer_is_the_fastest_that_ran_the_same_key(self):
        store_rows(self.path, [row("norm", 1, copy=1.0, cudnn_f16=2.0, pytorch=9.0, torch_compile=7.0)])
        store_rows(self.path, [row("norm", 2, copy=1.0, cudnn_f16=3.0)])
        peers = [line.split(",")[9:11] for line in self.path.read_text().splitlines()[1:]]
        self.assertEqual(peers, [["torch_compile", "7.000"], ["", ""]])
        self.assertEqual([stored.library_us for stored in read_rows(self.path)], [2.0, 3.0])

    def test_streams_and_serial_times_are_no_peers(self):
        store_rows(self.path, [row("gemv", 1, stream=1.0, stream_stored=2.0, kiln_serial=3.0, ggml_stored=9.0)])
        self.assertIn(",ggml_stored,9.000,", self.path.read_text())
        self.assertEqual(read_rows(self.path)[0].library_us, 9.0)

    def test_errors_come_and_go_with_their_rows(self):
        rows = [replace(row("gemv", 1), error=1.25e-7), replace(row("gemv", 2), error=0.0), row("norm", 1)]
        store_rows(self.path, rows[:2])
        store_rows(self.path, rows[2:])
        self.assertEqual(self.errors.read_text(), ERRORS_HEADER + "net,gemv n=1,1.25e-07\nnet,gemv n=2,0.00e+00\n")
        self.assertEqual(read_rows(self.path), rows)
        store_rows(self.path, [], is_dropped=lambda stored: stored.op == "gemv")
        self.assertEqual(self.errors.read_text(), ERRORS_HEADER)

    def test_a_tiny_floor_can_be_read_back(self):
        store_rows(self.path, [replace(row("norm", 1), floor_us=1e-4)])
        self.assertEqual(read_rows(self.path)[0].floor_us, 0.001)

    def test_a_row_may_have_no_general_time(self):
        rows = [replace(row("conv", 1), general_us=None)]
        store_rows(self.path, rows)
        self.assertIn(",1.000,2.000,,cudnn,", self.path.read_text())
        self.assertEqual(read_rows(self.path), rows)

    def test_a_row_replaces_only_its_own(self):
        store_rows(self.path, [row("norm", 1), row("norm", 2), row("norm", 1, model="other")])
        new = row("norm", 1, 9.0, pytorch=8.0)
        store_rows(self.path, [new])
        self.assertEqual(read_rows(self.path), [new, row("norm", 2), row("norm", 1, model="other")])

    def test_dropped_rows_leave_both_files(self):
        store_rows(self.path, [row("gemm", 1), row("norm", 1), row("norm", 2)])
        store_rows(self.path, [row("norm", 3)], is_dropped=lambda stored: stored.op == "norm")
        self.assertEqual(read_rows(self.path), [row("gemm", 1), row("norm", 3)])
        self.assertNotRegex(self.times.read_text(), "norm n=[12]")

    def test_a_row_keeps_its_peer_without_the_file_of_times(self):
        text = HEADER + START + "2,norm n=1,1.000,2.000,3.000,cudnn,4.000,0.500\n"
        self.write("results/gpu.csv", text)
        store_rows(self.path, [])
        self.assertEqual(self.path.read_text(), text)

    def test_a_damaged_file_is_refused_and_kept(self):
        for path, text, message in [
            (self.path, HEADER + START + "2,norm n=1,nan,2,3,cudnn,4,1\n", "gpu.csv:2: kiln_us='nan'"),
            (self.path, HEADER + START + "many,norm n=1,1,2,3,cudnn,4,1\n", "gpu.csv:2: count='many'"),
            (self.path, HEADER + START + "2,norm n=1,1,2,3,cudnn,,1\n", "gpu.csv:2: peer_us=''"),
            (self.path, "model,count\nnet,1\n", "the columns must be op,dtype"),
            (self.path, "a line of notes\n", "the columns must be op,dtype"),
            (self.times, TIMES_HEADER + "net,norm n=1,copy,-1\n", "gpu_times.csv:2: time_us='-1'"),
            (self.errors, ERRORS_HEADER + "net,norm n=1,nan\n", "gpu_errors.csv:2: kiln_error='nan'"),
            (self.errors, ERRORS_HEADER + "net,norm n=1,small\n", "gpu_errors.csv:2: kiln_error='small'"),
        ]:
            self.write(f"results/{path.name}", text)
            with self.subTest(text=text), self.assertRaisesRegex(BadInput, message):
                store_rows(self.path, [row("gemm", 1)])
            self.assertEqual([file.read_text() for file in self.path.parent.iterdir()], [text])
            path.unlink()


class WorkloadOfRow(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("norm.csv", "model,count\nnet,1\ntwice,1\n")
        self.write("norm_odd.csv", "model,count\nodd,1\ntwice,1\n")
        self.write("gemm.csv", "model,count\nodd,1\n")
        self.find = Workloads(self.folder).find

    def test_the_op_gives_the_family_and_the_model_the_workload(self):
        self.assertEqual(self.find("norm_fwd", "net"), "norm")
        self.assertEqual(self.find("norm_fwd", "odd"), "norm_odd")
        self.assertEqual(self.find("gemm", "odd"), "gemm")
        self.assertEqual(self.find("norm_fwd", "retired"), "norm")

    def test_a_row_of_two_workloads_or_of_no_family_is_refused(self):
        with self.assertRaisesRegex(BadInput, "'twice' is a model of norm and norm_odd"):
            self.find("norm_fwd", "twice")
        with self.assertRaisesRegex(BadInput, "the op 'pool'"):
            self.find("pool", "net")
