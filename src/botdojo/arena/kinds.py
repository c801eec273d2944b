"""The kinds of run, each imported when it is first needed."""

from botdojo.arena.records import Kind
from botdojo.arena.run.experiment import Experiment
from botdojo.core.game import load

_EXPERIMENTS: dict[Kind, str] = {
    "match": "botdojo.arena.experiments.match:Match",
    "test": "botdojo.arena.experiments.sequential:SequentialTest",
    "league": "botdojo.arena.experiments.league:League",
    "ablate": "botdojo.arena.experiments.ablation:Ablation",
    "import": "botdojo.arena.experiments.imported:Imported",
    "train": "botdojo.arena.experiments.training:Training",
    "tune": "botdojo.arena.experiments.tuning.experiment:Tuning",
}


def experiment_of(kind: Kind) -> type[Experiment]:
    experiment: type[Experiment] = load(_EXPERIMENTS[kind])
    return experiment
