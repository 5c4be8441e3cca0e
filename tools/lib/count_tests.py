"""Prints "N passed, N failed" for the last `meson test` in each build directory named.

A GoogleTest or TAP program counts as the cases that it reports; any other test counts as one.
A conformance rule that does not apply to a storage is counted apart from tests that were skipped.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

_CASE_PATTERNS = {
    "passed": r"^\[       OK \] |^ok \d+ (?!.*# SKIP)",
    "failed": r"^\[  FAILED  \] .* \(\d+ ms\)$|^not ok \d+ ",
    "skipped": r"^\[  SKIPPED \] .* \(\d+ ms\)$|^ok \d+ .*# SKIP",
    "not applicable": r"^Does not apply: ",
}
_OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}


def count_program(record: dict[str, str]) -> Counter[str]:
    """Counts one line of Meson's testlog.json."""
    cases = Counter({
        outcome: len(re.findall(pattern, record.get("stdout", ""), re.MULTILINE))
        for outcome, pattern in _CASE_PATTERNS.items()
    })
    cases["skipped"] -= cases["not applicable"]  # GoogleTest reports these as skipped too
    outcome = _OUTCOMES.get(record["result"], "failed")
    if outcome == "failed":
        cases["failed"] = max(cases["failed"], 1)  # a crash reports no failed case
    elif cases["failed"] or not +cases:
        return Counter([outcome])  # a program that passes by failing counts as one
    return cases


def count_build(build_dir: Path) -> Counter[str]:
    """A build whose tests did not run counts as one failure."""
    log = build_dir / "meson-logs" / "testlog.json"
    lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
    total = sum((count_program(json.loads(line)) for line in lines), Counter())
    return total or Counter(failed=1)


def main() -> int:
    total = sum((count_build(Path(name)) for name in sys.argv[1:]), Counter())
    rest = "".join(f", {total[why]} {why}" for why in ("skipped", "not applicable") if total[why])
    print(f"{total['passed']} passed, {total['failed']} failed{rest}")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
