import json

from layers import BadInput, choose_cases
from scratch import ScratchTest

CASES = {"conv c=1": {"a": 1}, "conv c=2": {"a": 2, "b": 1}, "conv c=3": {"c": 1}}


class Subsets(ScratchTest):
    def choose(self, patterns, models):
        self.write("conv/cases.json", json.dumps(CASES))
        return choose_cases(self.folder, [], patterns, models)["conv"]

    def test_a_key_must_have_every_pattern_and_one_of_the_models(self):
        self.assertEqual(self.choose([], []), CASES)
        self.assertEqual(list(self.choose([], ["b", "c"])), ["conv c=2", "conv c=3"])
        self.assertEqual(self.choose(["conv", "c=[23]"], ["a"]), {"conv c=2": {"a": 2, "b": 1}})

    def test_an_unknown_model_and_an_empty_choice_are_refused(self):
        with self.assertRaisesRegex(BadInput, "--model d: these workloads have a, b, c"):
            self.choose([], ["a", "d"])
        with self.assertRaisesRegex(BadInput, "matches 'c=1' in b"):
            self.choose(["c=1"], ["b"])
