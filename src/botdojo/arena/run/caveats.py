"""What a headline must say beside its claim: faults, void games and repeats."""

from botdojo.arena.records import Findings, Plan
from botdojo.arena.report.counts import Counts

_NAMED_BOTS = 3
VARIETY = "For variety, give --openings FILE, with many lines, or let the seed change the game."


def add_caveats(findings: Findings, plan: Plan, counts: Counts) -> None:
    """Complete a run's last findings."""
    findings.distinct, findings.faulty = counts.distinct, counts.faulty
    findings.faults_decided &= bool(counts.faulty)
    sentences = []
    if counts.faulty:
        lead = "Faults decided this" if findings.faults_decided else "Faults"
        sentences.append(f"{lead}: {_culprits(plan, counts)}, in {counts.games:,} games.")
    if counts.void:
        sentences.append(f"Void games: {counts.void:,}.")
    if counts.repetitive or (findings.verdict == "undecided" and counts.distinct < counts.games):
        sentences.append(f"Only {counts.distinct:,} of the {counts.games:,} games differ.")
        sentences.append(VARIETY)
    findings.caveats = " ".join(sentences)
    findings.headline = f"{findings.headline} {findings.caveats}".strip()


def _culprits(plan: Plan, counts: Counts) -> str:
    faults = {bot: own.faults.total() for bot, own in counts.by_bot.items()}
    worst = sorted(filter(faults.__getitem__, faults), key=lambda bot: (-faults[bot], bot))
    named = [f"{faults[bot]:,} by {plan.bots[bot].name}" for bot in worst[:_NAMED_BOTS]]
    if others := sum(faults[bot] for bot in worst[_NAMED_BOTS:]):
        named.append(f"{others:,} by others")
    return ", ".join(named)
