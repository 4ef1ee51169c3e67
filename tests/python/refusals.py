import contextlib
import unittest

import kiln


class RefusingCase(unittest.TestCase):
    @contextlib.contextmanager
    def refused(self, *phrases, error=kiln.Error):
        with self.assertRaises(error) as caught:
            yield
        for phrase in phrases:
            self.assertIn(phrase, str(caught.exception))
