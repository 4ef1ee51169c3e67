from layers import BadInput, Key, Layer, count_by_model, read_workload
from scratch import ScratchTest

CLEAN = "model,count,m,n\nsmall net,2,8,64\nLarge,1,16,64\n"
LAYERS = [Layer("small net", 2, {"m": "8", "n": "64"}), Layer("Large", 1, {"m": "16", "n": "64"})]


class Workloads(ScratchTest):
    def test_files_as_people_save_them(self):
        for text, encoding in [
            (CLEAN, "utf-8"),
            (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
            (CLEAN.replace(",", "\t"), "utf-16"),
            ("sep=;\r" + CLEAN.replace(",", ";").replace("\n", "\r"), "utf-8"),
            ('# layers\nModel, Count, M, N,\n\n"small net", "2", 8 , 64,\n,,,,\nLarge,1,16,64,', "utf-8"),
        ]:
            with self.subTest(text=text, encoding=encoding):
                self.assertEqual(read_workload(self.write("w.csv", text, encoding)), LAYERS)

    def test_mistakes_are_named_with_their_line(self):
        for row, message in [
            ("a,two,8,64", "w.csv:4: count='two' must be"),
            ("a,0,8,64", "w.csv:4: count='0' must be"),
            (",1,8,64", "w.csv:4: the layer needs a model"),
            ("a,1,8", "w.csv:4: the row has 3 cells under 4"),
            ("a,1,8,1,024", "w.csv:4: the row has 5 cells under 4"),
        ]:
            with self.subTest(row=row), self.assertRaisesRegex(BadInput, message):
                read_workload(self.write("w.csv", CLEAN + row))

    def test_a_shape_is_counted_for_each_model_that_has_it(self):
        layers = read_workload(self.write("w.csv", CLEAN + "Large,3,8,64\nsmall net,5,8,64\n"))
        self.assertEqual(count_by_model(Key.parse("sum dtype=f32 m=8 n=64"), layers), {"small net": 7, "Large": 3})
        with self.assertRaisesRegex(BadInput, "m=9"):
            count_by_model(Key.parse("sum dtype=f32 m=9 n=64"), layers)
