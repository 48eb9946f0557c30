"""Sets the tests on the mutants, the likeliest killers first."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Executor

from mutants import Mutant
from record import Fate, Record
from suite import Test

# How many of a file's latest killers are tried first, since neighbours tend to die alike.
RECENT = 4


class Hunt:
    def __init__(self, build: str, tests: Iterable[Test], record: Record, pool: Executor) -> None:
        self.build, self.tests, self.earlier = build, {test.name: test for test in tests}, record.fates()
        known = record.baselines(build)
        new = [test for name, test in self.tests.items() if name not in known]
        for test, (seconds, reached) in zip(new, pool.map(Test.baseline, new), strict=True):
            record.add_baseline(build, test.name, seconds, reached)
        self.baselines = {name: one for name, one in record.baselines(build).items() if name in self.tests}
        self.newest = max(one.serial for one in self.baselines.values())
        self.reaching: defaultdict[int, list[str]] = defaultdict(list)
        for name, baseline in self.baselines.items():
            for number in baseline.reached:
                self.reaching[number].append(name)
        # A new test was often written for a survivor.
        self.added = self.tests.keys() - record.older_tests(build)
        self.killers: defaultdict[str, list[str]] = defaultdict(list)

    def fate(self, number: int, mutant: Mutant, seconds: float) -> Fate:
        """Tries its last killer, and then as many tests as take `seconds` without a mutant."""
        earlier = self.earlier.get(mutant.key, Fate())
        is_current = earlier.build == self.build
        if is_current and earlier.killer in self.tests:
            return earlier
        met = earlier.met if is_current and not earlier.killer else 0
        module, recent = f"::{mutant.file.split('/')[0]}", self.killers[mutant.file][-RECENT:]

        def rank(name: str) -> tuple[bool, float]:
            odds = (10 if name in recent else 1) * (5 if module in name[:24] else 1)
            odds *= 100 if name in self.added and not earlier.killer else 1
            return name != earlier.killer, self.baselines[name].seconds / odds

        for name in sorted((name for name in self.reaching[number] if self.baselines[name].serial > met), key=rank):
            cost = self.baselines[name].seconds
            if name != earlier.killer:
                if cost > seconds:
                    continue
                seconds -= cost
            if self.tests[name].kills(number, cost):
                self.killers[mutant.file].append(name)
                return Fate(self.build, name, self.newest)
        return Fate(self.build, None, self.newest)
