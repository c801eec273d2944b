"""What a headline must say beside its claim: faults, void games and repeats."""

from botdojo.arena.census import Census
from botdojo.arena.records import Findings, Plan

_NAMED_BOTS = 3
_VARIETY = "For variety, give --openings FILE, with many lines, or let the seed change the game."


def add_caveats(findings: Findings, plan: Plan, census: Census) -> None:
    """Complete a run's last findings."""
    findings.distinct, findings.faulty = census.distinct, census.faulty
    findings.faults_decided &= bool(census.faulty)
    sentences = []
    if census.faulty:
        lead = "Faults decided this" if findings.faults_decided else "Faults"
        sentences.append(f"{lead}: {_culprits(plan, census)}, in {census.games:,} games.")
    if census.void:
        sentences.append(f"Void games: {census.void:,}.")
    if census.repetitive or (findings.verdict == "undecided" and census.distinct < census.games):
        sentences.append(f"Only {census.distinct:,} of the {census.games:,} games differ.")
        sentences.append(_VARIETY)
    findings.caveats = " ".join(sentences)
    findings.headline = f"{findings.headline} {findings.caveats}".strip()


def _culprits(plan: Plan, census: Census) -> str:
    counts = {bot: conduct.faults.total() for bot, conduct in census.conduct.items()}
    worst = sorted(filter(counts.__getitem__, counts), key=lambda bot: (-counts[bot], bot))
    named = [f"{counts[bot]:,} by {plan.bots[bot].name}" for bot in worst[:_NAMED_BOTS]]
    if others := sum(counts[bot] for bot in worst[_NAMED_BOTS:]):
        named.append(f"{others:,} by others")
    return ", ".join(named)
