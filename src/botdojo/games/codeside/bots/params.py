"""The champion's parameters. Weights are in points of score, as damage is."""

from botdojo.core.game import BotParams
from botdojo.core.params import param

MAX_DEPTH = 48


class ChampionParams(BotParams):
    nodes: int = param(8000, 0, doc="ticks to simulate a tick; 0 goes by the clock", tune=False)

    # The search
    depth: int = param(32, 12, MAX_DEPTH, "ticks to look ahead")
    genes: int = param(5, 1, 12, "moves in a plan")
    population: int = param(4, 1, 32, "plans kept to mutate")
    evolution: bool = param(True, doc="mutate the best plans, rather than only try random ones")
    snapshots: bool = param(True, doc="simulate a mutant only from its first changed gene")
    both_units: bool = param(True, doc="plan every unit in every tick, rather than in turns")
    persistence: float = param(1.0, 0, 2, "ticks that an enemy runs on, for each that it has run")

    # Where to go
    one_way_paths: bool = param(True, doc="use drops and jump pads that have no way back")
    unit_toll: float = param(20.0, 0, 60, "moves added to a path that passes through a unit")
    pistol_detour: float = param(
        6.0, -30, 30, "moves that a rocket launcher is worth over a pistol"
    )
    rifle_detour: float = param(20.0, -30, 60, "moves that a rocket launcher is worth over a rifle")
    heal_below: float = param(0.9, 0, 1, "share of health at which to fetch a pack")
    retire_below: float = param(
        0.25, 0, 1, "share of health at which to leave a gunfight to a mate"
    )
    fighting_range: float = param(7.0, 3, 20, "the distance to keep in a gunfight")
    engaged_path: float = param(0.12, 0, 1, "what is left of `path` once a gunfight has begun")
    play_the_clock: bool = param(True, doc="keep away when ahead, and press harder when not")
    patience: int = param(400, 60, 3600, "ticks to hunt with mines before trying something else")
    pass_carriers: bool = param(
        True, doc="go round a mine carrier, or at last past it, for a weapon"
    )
    pressure: float = param(3.0, 0, 10, "how much harder by the end of the game")

    # The weights of the evaluation's terms
    damage: float = param(3.0, 0, 5, "hits and blasts taken")
    pickups: float = param(1.0, 0, 5, "loot taken")
    path: float = param(4.0, 0.1, 20, "moves to the goal")
    freedom: float = param(0.0, 0, 10, "directions in which to dodge")
    helpless: float = param(0.0, 0, 20, "falling, or flying off a pad")
    exposure: float = param(0.0, 0, 3, "damage to expect from a loaded gun")
    head_seen: float = param(0.0, 0, 10, "an enemy sees the head")
    feet_seen: float = param(0.0, 0, 10, "an enemy sees the feet")
    reload_attack: float = param(0.0, 0, 3, "being near an enemy who is reloading")
    shots: float = param(0.6, 0, 3, "damage to expect from shots fired")
    range: float = param(1.0, 0, 10, "tiles from the wanted distance")
    walls: float = param(0.0, 0, 20, "a wall too near to flee a rocket's blast")
    stacked: float = param(60.0, 0, 200, "being right above or below an armed enemy")
    height: float = param(2.0, 0, 6, "tiles above the nearest enemy")
    spacing: float = param(25.0, 0, 100, "one rocket could hurt a team-mate too")
    peril: float = param(3.0, 0, 6, "damage that the enemy's next shot is sure to do")
    opening: float = param(1.5, 0, 6, "damage that our next shot is sure to do")
    hesitation: float = param(0.88, 0.5, 0.99, "the chance that a loaded gun waits another tick")
    slack: float = param(0.5, 0, 1, "tiles by which to want to clear a bullet")
    nearest_pack: float = param(0.1, 0, 2, "moves to the nearest health pack")
    mean_pack: float = param(0.05, 0, 2, "mean moves to all health packs")
    pack_race: float = param(0.5, 0, 10, "being further than the enemy from its nearest pack")
    packs_behind: float = param(0.1, 0, 3, "packs on the far side from the enemy")
    strike: float = param(1.5, 0, 5, "chances to blow up an enemy")
    mine_threat: float = param(1.0, 0, 5, "chances to be blown up")
    mine_margin: float = param(0.2, 0, 2, "nearness to a mine carrier while unable to strike")
    crowding: float = param(25.0, 0, 200, "one blast could reach a team-mate too")
    minefield: float = param(6.0, 0, 50, "standing within the blast of a planted mine")

    # The gun
    coverage_aim: bool = param(True, doc="turn the gun only if that covers the enemy better")
    aim_point: bool = param(True, doc="aim where the enemy can be, rather than where it is")
    aim_by_moving: bool = param(True, doc="keep the angle if the plan brings the enemy into it")
    best_dodge: bool = param(True, doc="choose the angle of a shot against the enemy's best dodge")
    wait_for_better: bool = param(True, doc="hold a shot if the next tick's is clearly better")
    shoot_gene: bool = param(True, doc="let the plan fire too")
    point_blank: bool = param(True, doc="rocket an enemy that stays in touch, and take the blast")
    fire_threshold: float = param(0.25, 0, 1, "share of full damage that a shot must promise")
    fire_coverage: float = param(0.8, 0, 1, "coverage at which to fire anyway")
    possible_hit: float = param(0.15, 0, 1, "worth of a hit that can be dodged")

    # Mines
    mine_blast: bool = param(True, doc="collect mines, and shoot them when the kill is sure")
    berserk: bool = param(True, doc="charge an enemy that cannot escape the blast")
    mine_defence: bool = param(True, doc="foresee the enemy's blast, and keep out of it")
    pacifist: bool = param(False, doc="with mines enough for a kill, fire at nothing else")
    hold_fire: float = param(0.4, 0, 2, "how much to value a loaded gun as a mine duel nears")
    return_fire: bool = param(True, doc="fire in a mine duel if an empty gun costs the plan little")
    duel_discount: float = param(0.95, 0.7, 1, "what a tick's delay leaves of a blast's worth")
    caution: float = param(0.03, 0, 1, "tiles by which the enemy may strike before it is sure")


class OriginalParams(ChampionParams):
    """The choices of lama's write-up, without what the champion adds. The weights are ours."""

    depth: int = 40
    heal_below: float = 0.55
    freedom: float = 1.0
    helpless: float = 4.0
    exposure: float = 0.5
    head_seen: float = 2.0
    feet_seen: float = 2.0
    reload_attack: float = 0.5
    walls: float = 6.0
    both_units: bool = False
    one_way_paths: bool = False

    persistence: float = 0.0
    retire_below: float = 0.0
    play_the_clock: bool = False
    pass_carriers: bool = False
    stacked: float = 0.0
    height: float = 0.0
    spacing: float = 0.0
    peril: float = 0.0
    opening: float = 0.0
    mine_margin: float = 0.0
    crowding: float = 0.0
    minefield: float = 0.0
    best_dodge: bool = False
    point_blank: bool = False
    mine_defence: bool = False
    hold_fire: float = 0.0
    return_fire: bool = False
