import unittest

from rotation import Rotation, choose_rotation


class Rotations(unittest.TestCase):
    def test_the_sets_pass_twice_l2_and_the_calls_a_millisecond(self):
        self.assertEqual(choose_rotation(set_bytes=30, floor_us=100, l2_bytes=50), Rotation(sets=4, calls=12))
        self.assertEqual(choose_rotation(set_bytes=1, floor_us=1, l2_bytes=5000), Rotation(2000, 2000, 10000))

    def test_the_last_call_has_a_set_of_its_own(self):
        self.assertEqual(Rotation(sets=3, calls=6).turns(call_us=10), [0, 1, 2, 0, 1, 3])

    def test_a_slow_contender_makes_fewer_calls(self):
        self.assertEqual(Rotation(sets=50, calls=500).turns(call_us=10_000), [0, 1, 50])
        self.assertEqual(Rotation(sets=50, calls=500).turns(call_us=1e6), [50])
