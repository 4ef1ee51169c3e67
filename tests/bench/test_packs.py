import json
import os
from pathlib import Path

from packs import Tools, build_workload
from scratch import ScratchTest

MANIFEST = "kernels: [{op: instance_norm_fwd, dtype: f16, shapes: workloads/norm.csv}]"


def spell(shape):
    return f"instance_norm_fwd dtype=f16 layout=nchw {shape} param_dtype=f32 act=none stat_dtype=f32"


class Packs(ScratchTest):
    def test_a_name_that_ends_in_a_target_is_built_for_it_with_ptx(self):
        tools = Tools(self.folder, "90", self.folder)
        self.assertEqual(tools.for_workload("gemm_extra"), tools)
        self.assertEqual(tools.for_workload("gemm_extra_sm80"), Tools(self.folder, "80", self.folder, ("--ptx",)))

    def test_the_cases_and_the_packs_follow_from_the_manifest(self):
        self.write("workloads/norm.csv", "model,count,n,c,spatial\na,2,1,8,64\nb,3,1,8,64\nb,1,2,4,16\n")
        tools = Tools(Path(os.environ["KILN_BIN_DIR"]), "host", self.folder / "work")
        packs = self.folder / "packs"
        tuning = self.write("tuning.yaml", "version: 1\nrecords: []\n")
        build_workload(tools, self.write("norm.yaml", MANIFEST), tuning, packs)

        def times_of_compiling(pack):
            return {path.name: path.stat().st_mtime_ns for path in tools.work.glob(f"{pack}/norm.build/*.o")}

        self.assertTrue(times_of_compiling("untuned"))
        self.assertEqual(times_of_compiling("tuned"), times_of_compiling("untuned"))

        self.assertEqual(
            json.loads((packs / "cases.json").read_text()),
            {spell("n=1 c=8 spatial=64"): {"a": 2, "b": 3}, spell("n=2 c=4 spatial=16"): {"b": 1}},
        )
        general = packs / "general.kiln"
        self.assertEqual(tools.list_keys(general, "specialised"), [])
        self.assertEqual(list(map(str, tools.list_keys(general, "general"))), [spell("n=any c=any spatial=any")])

        build_workload(tools, self.folder / "norm.yaml", self.folder / "no tuning.yaml", packs)
        self.assertEqual((packs / "tuned.kiln").read_bytes(), (packs / "untuned.kiln").read_bytes())

    def test_a_manifest_without_general_variants_gets_no_such_pack(self):
        self.write("workloads/norm.csv", "model,count,n,c,spatial\na,2,1,8,64\n")
        tools = Tools(Path(os.environ["KILN_BIN_DIR"]), "host", self.folder / "work")
        packs = self.folder / "packs"
        build_workload(tools, self.write("norm.yaml", f"general: false\n{MANIFEST}"), self.folder / "none.yaml", packs)
        self.assertEqual({path.name for path in packs.iterdir()}, {"tuned.kiln", "untuned.kiln", "cases.json"})
