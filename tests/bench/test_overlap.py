import io
from contextlib import redirect_stdout

from overlap import time_serially
from scratch import ScratchTest

# As `kiln bench --json` answers when it could time one key of two.
KILN = """#!/bin/sh
printf '%s\\n' "$@" > "$0.arguments"
echo '{"results": [{"key": "sum n=1", "microseconds": 2.5}, {"key": "sum n=2", "failure": "too large"}]}'
exit 1
"""


class SerialTimes(ScratchTest):
    def time(self, kiln):
        with redirect_stdout(io.StringIO()) as printed:
            return time_serially(kiln, "tuned.kiln", ["sum n=1", "sum n=2"]), printed.getvalue()

    def command(self, text):
        path = self.write("kiln", text)
        path.chmod(0o755)
        return path

    def test_one_failure_keeps_the_other_times(self):
        times, printed = self.time(self.command(KILN))
        self.assertEqual(times, {"sum n=1": 2.5})
        self.assertIn("sum n=2 has no serial time: too large", printed)
        arguments = (self.folder / "kiln.arguments").read_text().splitlines()
        self.assertEqual(arguments, ["bench", "--serial", "--json", "tuned.kiln", "sum n=1", "sum n=2"])

    def test_a_command_that_is_missing_or_silent_is_reported(self):
        for kiln in (self.folder / "missing", self.command("#!/bin/sh\nexit 1\n")):
            with self.subTest(kiln=kiln):
                times, printed = self.time(kiln)
                self.assertEqual(times, {})
                self.assertIn("gave no times", printed)
