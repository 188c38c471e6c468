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


def changes(above: list[bool], below: list[bool]) -> Iterator[tuple[str, list[int]]]:
    """The indels between two nodes, each with its columns."""
    kinds = {(False, True): "insertion", (True, False): "deletion", (True, True): "none"}
    marked = [(column, kinds[pair]) for column, pair in enumerate(zip(above, below, strict=True)) if any(pair)]
    for kind, run in itertools.groupby(marked, key=lambda mark: mark[1]):
        if kind != "none":
            yield kind, [column for column, _ in run]


def presence(clade: Any, rows: dict[str, str]) -> list[bool]:
    """By Dollo parsimony, a node has a column if the tips in two of the directions from it have."""
    if clade.is_terminal():
        return [letter != "-" for letter in rows[clade.name]]
    sides = [{tip.name for tip in child.get_terminals()} for child in clade.clades]
    sides.append(set(rows).difference(*sides))
    columns = range(len(next(iter(rows.values()))))
    return [sum(any(rows[tip][column] != "-" for tip in side) for side in sides) >= 2 for column in columns]


def prank(alignment: Path, tree: Path) -> list[Event]:
    """Read off its alignment, since PRANK 170427 mixes up the names of its ancestors. In the given file's columns."""
    given = read(alignment)
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        (out / "in").write_text("".join(f">{taxon}\n{row.replace('-', '')}\n" for taxon, row in given.items()))
        timed("PRANK", "prank", f"-d={out}/in", f"-t={tree}", f"-o={out}/out", "+F", "-once")
        rows = read(out / "out.best.fas")
    events = []
    for parent in Phylo.read(tree, "newick").get_nonterminals():
        for child in parent.clades:
            taxa = [tip.name for tip in child.get_terminals()]
            places = [column for column, letter in enumerate(given[taxa[0]], 1) if letter != "-"]
            for kind, columns in changes(presence(parent, rows), presence(child, rows)):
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
