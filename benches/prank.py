"""Scores our events and PRANK's on the first 30 alignments of each lifelike set that has its true events, and times both.

usage: prank.py INDELSCOPE DATA     Needs `prank` on PATH, and the scorer in the folder `tools` beside DATA.
"""

import importlib
import itertools
import json
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from Bio import Phylo, SeqIO

Event = dict[str, Any]
COUNT = 30
seconds: dict[str, float] = defaultdict(float)


def timed(job: str, *command: object) -> bytes:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    output = subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
    seconds[job] += used() - start
    return output


def read(path: Path) -> dict[str, str]:
    return {record.id: str(record.seq) for record in SeqIO.parse(path, "fasta")}


def ours(alignment: Path, tree: Path) -> list[Event]:
    command = [sys.argv[1], "infer", alignment, tree, "--json"]
    timed("the run without events", *command, "--events=never")
    events: list[Event] = json.loads(timed("the whole run", *command))["events"]
    return events


def changes(above: str, below: str) -> Iterator[tuple[str, list[int]]]:
    """The indels between two rows, each with its columns."""
    kinds = {(False, True): "insertion", (True, False): "deletion", (True, True): "none"}
    held = [(column, (a != "-", b != "-")) for column, (a, b) in enumerate(zip(above, below, strict=True))]
    marked = [(column, kinds[pair]) for column, pair in held if any(pair)]
    for kind, run in itertools.groupby(marked, key=lambda mark: mark[1]):
        if kind != "none":
            yield kind, [column for column, _ in run]


def prank(alignment: Path, tree: Path) -> list[Event]:
    """What changes between PRANK's own ancestors, in the given file's columns."""
    given = read(alignment)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        (out / "in").write_text("".join(f">{taxon}\n{row.replace('-', '')}\n" for taxon, row in given.items()))
        timed("PRANK", "prank", f"-d={out}/in", f"-t={tree}", f"-o={out}/out", "+F", "-once", "-showanc")
        rows = read(next(out.glob("out*anc.fas")))
        root = Phylo.read(next(out.glob("out*anc.dnd")), "newick").root
    events = []
    for parent in root.get_nonterminals():
        for child in parent.clades:
            taxa = [tip.name for tip in child.get_terminals()]
            places = [column for column, letter in enumerate(given[taxa[0]], 1) if letter != "-"]
            for kind, columns in changes(rows[parent.name], rows[child.name]):
                ends = [len(rows[taxa[0]][:end].replace("-", "")) for end in (columns[0], columns[-1])]
                span = [places[min(end, len(places) - 1)] for end in ends]
                events.append({"kind": kind, "length": len(columns), "taxa": taxa, "columns": span, "support": 1})
    return events


def first_alignments(source: Path, folder: Path) -> None:
    header, *lines = (source / "events.tsv").read_text().splitlines(keepends=True)
    (folder / "events.tsv").write_text(header + "".join(line for line in lines if int(line[:3]) < COUNT))
    for path in source.glob("[0-9]*"):
        (folder / path.name).symlink_to(path.resolve())


def main() -> None:
    data = Path(sys.argv[2])
    sys.dont_write_bytecode = True
    sys.path.append(str(data / "../tools"))
    score = importlib.import_module("score_events").score
    for name in ("protein-loops", "dna-loops"):
        seconds.clear()
        with tempfile.TemporaryDirectory() as folder:
            first_alignments(data / "lifelike" / name, Path(folder))
            for find in (ours, prank):
                print(name, find.__name__, score(Path(folder), find), flush=True)
        print({job: round(total / COUNT, 2) for job, total in seconds.items()}, "CPU seconds an alignment")


if __name__ == "__main__":
    main()
