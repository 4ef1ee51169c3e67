"""Peers that cannot run here, whose times were measured once and are kept in stored_times/."""

from dataclasses import dataclass
from pathlib import Path

from layers import BadInput, Key, read_table
from rows import SCALED, STORED_STREAM, parse_cell

FOLDER = Path(__file__).resolve().parent / "stored_times"


@dataclass(frozen=True)
class Stored:
    """A peer's time for one key, and the stream's on the same GPU."""

    gpu: str
    peer_us: float
    stream_us: float

    def times_on(self, gpu: str, peer: str, stream_us: float | None) -> dict[str, float]:
        """On another model of GPU, the peer is taken to gain or lose as the stream does, and its name says so."""
        times = {STORED_STREAM: self.stream_us}
        if gpu == self.gpu:
            times[peer] = self.peer_us
        elif stream_us:
            times[peer + SCALED] = self.peer_us * stream_us / self.stream_us
        return times


def find_stored(path: Path, column: str, gpu: str, key: Key) -> Stored | None:
    """The file's columns are fields of the key, the peer's microseconds, and `stream_floor_us`."""
    headings, table = read_table(path)
    columns = (column, "stream_floor_us")
    if not set(columns) <= set(headings):
        raise BadInput(f"{path}: it needs the columns {' and '.join(columns)}")
    for place, cells in table.items():
        if all(key.fields.get(name) == cell for name, cell in cells.items() if not name.endswith("_us")):
            return Stored(gpu, *(parse_cell(place, name, cells) for name in columns))
    return None
