from layers import WORKLOADS, BadInput, Key, read_workload
from scratch import ScratchTest
from stored import FOLDER, Stored, find_stored

TIMES = "type,m,peer_us,stream_floor_us\nq4_k,1,8,4\nq6_k,1,12,5\nq6_k,2,none,5\n"


class StoredTimes(ScratchTest):
    def find(self, key, column="peer_us"):
        return find_stored(self.write("times.csv", TIMES), column, "G1", Key.parse(key))

    def test_a_key_finds_the_line_with_its_fields(self):
        self.assertEqual(self.find("gemv type=q6_k dtype=f32 m=1"), Stored("G1", 12, 5))
        self.assertIsNone(self.find("gemv type=q4_k dtype=f32 m=2"))

    def test_a_damaged_file_is_refused(self):
        with self.assertRaisesRegex(BadInput, "times.csv:4: peer_us='none'"):
            self.find("gemv type=q6_k m=2")
        with self.assertRaisesRegex(BadInput, "needs the columns other_us and"):
            self.find("gemv type=q6_k m=1", "other_us")

    def test_only_another_gpu_scales_the_time(self):
        stored = Stored("G1", peer_us=8, stream_us=4)
        self.assertEqual(stored.times_on("G1", "peer", 3), {"peer": 8, "stream_stored": 4})
        self.assertEqual(stored.times_on("G2", "peer", 3), {"peer_scaled": 6, "stream_stored": 4})

    def test_another_gpu_has_no_time_without_its_stream(self):
        self.assertEqual(Stored("G1", 8, 4).times_on("G2", "peer", None), {"stream_stored": 4})

    def test_ggml_has_a_time_for_each_layer_of_the_workload(self):
        keys = [Key("qgemv", layer.fields) for layer in read_workload(WORKLOADS / "qgemv.csv")]
        missing = [key for key in keys if not find_stored(FOLDER / "peers_qgemv_h100.csv", "ggml_us", "G1", key)]
        self.assertTrue(keys)
        self.assertEqual(missing, [])
