"""The figures in docs/deletions.md.

Usage: deletions.py DATA FOLDER [curve] [speed] [large] [wgsim]. DATA holds genome/, with tools/ beside it; the reads are made
once and kept in FOLDER. Needs minimap2, bwa, wgsim and GNU time.
"""

import json
import os
import random
import statistics
import subprocess
import sys
from pathlib import Path

DATA = Path(sys.argv[1]).resolve()
TOOLS = DATA.parent / "tools"
# The defaults were chosen on seeds 3 to 6.
SEEDS = (11, 12, 13, 14)
COMMAND = f"{Path(__file__).resolve().parent.parent}/target/release/indelscope deletions"


def shell(line: str) -> str:
    return subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout


def usage(line: str) -> tuple[float, float]:
    """CPU seconds, and the peak of memory in MB."""
    seconds = shell(f"/usr/bin/time -o usage -f '%U %S %M' sh -c '{line}' >/dev/null; cat usage").split()
    return float(seconds[0]) + float(seconds[1]), float(seconds[2]) / 1000


def sample(seed: int) -> str:
    if not Path(f"s{seed}.truth.tsv").exists():
        shell(f"python3 {TOOLS}/make_reads.py ref.fa s{seed} --seed {seed}")
    return f"ref.fa s{seed}_1.fq s{seed}_2.fq"


def score(reference: str, truth: str, output: str) -> str:
    calls = json.loads(shell(f"python3 {TOOLS}/score_deletions.py {reference} {truth} {output}"))["calls"]
    return f"{calls['precision']:.1%} / {calls['recall']:.1%}"


def genotypes(seed: int, vcf: str) -> float:
    """The share that is right, among the passing calls at a true deletion's very place."""
    truth = [line.split() for line in Path(f"s{seed}.truth.tsv").read_text().splitlines() if line.startswith("DEL")]
    wanted = {(start, f"END={end}"): "1/1" if copies == "2" else "0/1" for _, _, _, start, end, _, _, copies in truth}
    calls = [line.split("\t") for line in Path(vcf).read_text().splitlines() if "\tPASS\t" in line]
    called = {(call[1], call[7].split(";")[1]): call[9][:3] for call in calls}
    return statistics.mean(called[place] == wanted[place] for place in called.keys() & wanted.keys())


def curve() -> None:
    for seed in SEEDS:
        for flag in ("", "--no-mate-update", "--min-quality 10", "--min-quality 50"):
            shell(f"{COMMAND} {sample(seed)} {flag} --vcf out.vcf")
            calls = score("ref.fa", f"s{seed}.truth.tsv", "out.vcf")
            print(f"seed {seed} {flag}: {calls}, genotypes {genotypes(seed, 'out.vcf'):.1%}")


def race(reference: str) -> None:
    reads = sample(SEEDS[0]).removeprefix("ref.fa")
    lines = {
        "indelscope": f"{COMMAND} {reference} {reads} --threads 1 --sam out.sam --vcf out.vcf",
        "minimap2": f"minimap2 -t 1 -ax sr {reference} {reads} > peer.sam",
    }
    rounds = [{name: usage(line) for name, line in lines.items()} for _ in range(3)]
    for name in lines:
        seconds = statistics.median(each[name][0] for each in rounds)
        print(f"{reference}, {name}: {seconds:.1f} CPU seconds, {rounds[0][name][1]:.0f} MB")
    print(f"calls: {score('ref.fa', f's{SEEDS[0]}.truth.tsv', 'out.vcf')}")


def speed() -> None:
    race("ref.fa")
    theirs, _ = usage(f"bwa index ref.fa; bwa mem {sample(SEEDS[0])} > bwa.sam")
    print(f"bwa: {theirs:.1f} CPU seconds; its calls: {score('ref.fa', f's{SEEDS[0]}.truth.tsv', 'bwa.sam')}")


def large() -> None:
    """The same reads on ten times the reference: nine more contigs, each a copy with a fifth of its bases redrawn."""
    text = Path("ref.fa").read_text()
    bases, rng = "".join(text.splitlines()[1:]), random.Random(1)
    copies = ("".join(rng.choice("ACGT") if rng.random() < 0.2 else base for base in bases) for _ in range(9))
    Path("large.fa").write_text(text + "".join(f">copy{n}\n{copy}\n" for n, copy in enumerate(copies)))
    race("large.fa")


def wgsim() -> None:
    """Three contigs and 150-base reads with small indels: with 150 deletions at random places, then with none."""
    bases = "".join(Path("ref.fa").read_text().splitlines()[1:]).upper()[10_000:]
    contigs = {f"part{n}": bases[n * 770_000 : (n + 1) * 770_000] for n in range(3)}
    Path("parts.fa").write_text("".join(f">{name}\n{contig}\n" for name, contig in contigs.items()))
    rng, carriers, truth = random.Random(1), [], []
    for name, contig in contigs.items():
        carrier = contig
        for slot in range(50, 0, -1):
            start, length = slot * 15_000 + rng.randrange(5_000), int(20 * 250 ** (rng.random() ** 2))
            carrier = carrier[:start] + carrier[start + length :]
            while contig[start - 1] == contig[start + length - 1]:
                start -= 1
            shift = len(os.path.commonprefix([contig[start : start + 999], contig[start + length :][:999]]))
            truth.append(f"DEL\t{name}{slot}\t{name}\t{start}\t{start + length}\t{shift}\trandom\t2\n")
        carriers.append(f">{name}\n{carrier}\n")
    Path("carrier.fa").write_text("".join(carriers))
    Path("parts.tsv").write_text("".join(truth))
    for source in ("carrier.fa", "parts.fa"):
        shell(f"wgsim -S 1 -N 115000 -1 150 -2 150 -d 450 -s 50 -e 0.01 -r 0.001 -R 0.15 {source} w1.fq w2.fq")
        calls = json.loads(shell(f"{COMMAND} parts.fa w1.fq w2.fq --sam w.sam --vcf w.vcf --json"))["calls"]
        print(f"{source}: {len(calls)} calls", score("parts.fa", "parts.tsv", "w.vcf") if source != "parts.fa" else "")


if __name__ == "__main__":
    os.makedirs(sys.argv[2], exist_ok=True)
    os.chdir(sys.argv[2])
    shell(f"gzip -dc {DATA}/genome/*.fa.gz > ref.fa")
    for part in (curve, speed, large, wgsim):
        if part.__name__ in sys.argv[3:] or len(sys.argv) == 3:
            part()
