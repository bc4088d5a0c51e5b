"""A visitor's list of runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pages.state.watch import Watch
from softmax_core.data.dataset import Dataset
from softmax_core.data.mnist import mnist
from softmax_core.pictures.png import CLASS_COLOURS
from softmax_core.runs.settings import Settings

MOST_RUNS = len(CLASS_COLOURS)  # beside the example, so that each has a colour of its own


@dataclass(frozen=True)
class Entry:
    number: int  # 0 is the example that the app opens on
    colour: str
    watch: Watch

    @property
    def name(self) -> str:
        return f"Run {self.number}" if self.number else "Example run"


class RunList:
    def __init__(self, is_present: Callable[[], bool]) -> None:
        self._is_present = is_present
        self.current = Entry(0, "currentColor", Watch(mnist(), Settings(), is_present))
        self.current.watch.skip_to_end()
        self.entries = [self.current]
        self.previous: Entry | None = None  # what was shown when the current run began

    def find(self, settings: Settings) -> Entry | None:
        """The current run if it has these settings, or else the newest that has."""
        candidates = [self.current, *reversed(self.entries)]
        return next((entry for entry in candidates if entry.watch.settings == settings), None)

    def start(self, dataset: Dataset, several: Sequence[Settings]) -> list[Entry]:
        """Starts a run, or a race. Any others that were under way stop, and stay in the list."""
        is_race, shown = len(several) > 1, self.current
        started = [self._entry_for(dataset, settings, is_race) for settings in several]
        for entry in self.entries:
            if entry not in started:
                entry.watch.give_way()
            elif is_race:  # They take turns in the queue, so their times are fair.
                entry.watch.skip_to_end()
            else:
                entry.watch.rewind()
        self.entries = [e for e in self.entries if e in started or _has_begun(e.watch)]
        alike = (entry for entry in started if entry.watch.settings == shown.watch.settings)
        self.current = next(alike, started[0])
        if shown.watch.settings != self.current.watch.settings:
            self.previous = shown
        return started

    def _entry_for(self, dataset: Dataset, settings: Settings, is_race: bool) -> Entry:
        """A run that is whole, or may yet be, is watched again. A stopped one stays as it is."""
        for entry in self.entries[1:]:
            sight = entry.watch.look()
            is_cut_short = entry.watch.is_stopped or sight.progress.state in ("stopped", "failed")
            can_race = entry.watch.is_timed or not is_race
            if sight.settings == settings and can_race and not is_cut_short:
                self.entries = [*(other for other in self.entries if other is not entry), entry]
                return entry
        number = 1 + max(entry.number for entry in self.entries)
        return self._add(number, Watch(dataset, settings, self._is_present, timed=is_race))

    def _add(self, number: int, watch: Watch) -> Entry:
        kept = self.entries[1:][1 - MOST_RUNS :]
        colour = next(c for c in CLASS_COLOURS if all(entry.colour != c for entry in kept))
        self.entries = [self.entries[0], *kept, entry := Entry(number, colour, watch)]
        return entry

    def memento(self) -> dict[str, Any]:
        runs = [entry.watch.memento() | {"number": entry.number} for entry in self.entries]
        return {"runs": runs, "current": self.current.number}

    def restore(self, memento: dict[str, Any], find: Callable[[str], Dataset | None]) -> list[str]:
        """Returns the names of the runs whose data is gone."""
        self.entries, lost, watches = self.entries[:1], [], {0: self.entries[0].watch}
        saved = {int(run["number"]): run for run in memento["runs"][: MOST_RUNS + 1]}
        # The run on screen takes its place in the queue first.
        for number in sorted(saved, key=lambda number: number != memento["current"]):
            settings = Settings(**saved[number]["settings"])
            if not (dataset := find(settings.data)):
                lost.append(f"Run {number}, on {saved[number]['data']}")
                continue
            if number:
                watches[number] = Watch(dataset, settings, self._is_present)
            watches[number].restore(saved[number])
        for number in saved:
            if number and number in watches:
                self._add(number, watches[number])
        shown = (entry for entry in self.entries if entry.number == memento["current"])
        self.current, self.previous = next(shown, self.entries[0]), None
        return lost


def _has_begun(watch: Watch) -> bool:
    sight = watch.look()
    return sight.run is not None or sight.progress.working
