"""The champion's parameters. Pulls, prices and prizes are all measured in ants."""

from botdojo.core.game import BotParams
from botdojo.core.params import param


class ChampionParams(BotParams):
    clock: float = param(0.9, 0.01, 1, "share of the turn's time to think for", tune=False)
    time_guard: bool = param(True, doc="when time is up, send the moves so far", tune=False)

    # Knowing the map
    true_distances: bool = param(True, doc="measure by paths around water, not straight lines")
    straight_paths: bool = param(True, doc="of equal paths to food, take the straightest")
    symmetry: bool = param(True, doc="infer unseen water, hills and food from the map's symmetry")
    symmetry_evidence: int = param(45, 15, 150, "matching shore cells that prove a symmetry")
    enemy_memory: int = param(10, 0, 80, "turns for which an enemy out of sight is remembered")

    # Food
    gathering: bool = param(True, doc="send the nearest ant to each food")
    food_reach: int = param(28, 6, 50, "steps that an ant will go for food")
    food_pull: float = param(0.6, 0.02, 1.5, "worth of a step towards food", log=True)
    food_races: bool = param(True, doc="leave food that the enemy reaches first; escort in a tie")
    food_approach: bool = param(
        True, doc="prefer clusters, and arrive on the side of the next food"
    )
    cluster_bonus: float = param(0.7, 0, 3, "steps of detour for each other food near a food")
    chain_bonus: float = param(2.0, 0, 8, "steps of delay to accept so that one ant fetches both")

    # Scouting
    scouting: bool = param(True, doc="keep an even net of scouts over our land")
    scout_reach: int = param(16, 9, 20, "steps within which a scout looks for unseen land")
    scout_threshold: float = param(250, 30, 3000, "cell-turns unseen that earn a scout", log=True)
    unexplored_age: int = param(90, 10, 200, "turns unseen that unexplored land counts for")
    scout_reserve: float = param(0.3, 0, 0.5, "share of ants that only an alarm keeps from food")
    post_share: float = param(0.2, 0, 0.6, "share of the ants that may walk to far unseen land")
    scout_pull: float = param(0.04, 0.005, 0.3, "worth of a scout's best step", log=True)
    spreading: bool = param(True, doc="roam away from the four nearest friends")
    map_kind: bool = param(True, doc="tell mazes from open maps, and spread only on open ones")
    maze_detour: float = param(1.12, 1, 1.5, "path length over straight length that marks a maze")
    visit_counts: bool = param(False, doc="roam towards the land that has been seen least often")
    priority_field: bool = param(True, doc="idle ants head for the best cell in sight")
    frontier_weight: float = param(1.0, 0, 10, "the field's pull of unexplored land")
    enemy_weight: float = param(2.0, 0, 10, "the field's pull of enemy ants")
    hill_weight: float = param(8.0, 0, 30, "the field's pull of enemy hills")
    stale_weight: float = param(0.5, 0, 10, "the field's pull of land unseen for 20 turns")

    # Hills and fronts
    hill_defence: bool = param(True, doc="fall on enemies that come near a hill")
    defence_range: int = param(15, 5, 30, "steps from a hill within which an enemy intrudes")
    ants_per_hill: int = param(10, 0, 20, "ants for each hill from which several are defended")
    alarm_range: int = param(7, 0, 15, "steps from any hill within which defence comes before food")
    hill_races: bool = param(True, doc="keep an ant nearer to a hill than each of its intruders")
    hill_trade: bool = param(True, doc="raze rather than defend, unless it is our last hill")
    raiding: bool = param(True, doc="send nearby ants at enemy hills")
    raid_range: int = param(12, 5, 40, "steps from which ants join a raid")
    reinforcing: bool = param(True, doc="match each enemy squad, then outnumber it")
    superiority: float = param(1.3, 1, 4, "ants to send for each enemy, if there are enough")
    siege: bool = param(True, doc="march spare ants on enemy hills, around the thickest fighting")
    jam_toll: float = param(0.8, 0, 8, "steps of detour to avoid a cell of a stalled front")
    push: float = param(0.07, 0.005, 0.3, "worth of a step towards the enemy", log=True)

    # With two opponents or more
    frontage: bool = param(True, doc="send no more ants to a front than it has room for")
    pressing: bool = param(True, doc="march on the one hill that is easiest to take")
    storming: bool = param(True, doc="trade ants at a hill whose defenders we outnumber")
    storm_odds: float = param(3.0, 0.5, 6, "ants for each defender that begin a storm")

    # Battle
    holding_line: bool = param(True, doc="judge each step by who could reach it, before any search")
    calculator: bool = param(True, doc="search joint moves against all of the enemy's replies")
    skip_repeats: bool = param(True, doc="search joint moves that end in the same cells once")
    front_search: bool = param(True, doc="slide the calculator along fights too big to solve whole")
    window: int = param(8, 1, 10, "our ants that the calculator moves at once", tune=False)
    battle_share: float = param(0.4, 0.01, 0.9, "most of the turn for battles", tune=False)
    caution: float = param(0.35, 0.05, 1, "weight of the worst reply, against the likely ones")
    safest_first: bool = param(False, doc="instead, play the most aggressive of the safest moves")
    spawns: bool = param(False, doc="count ants about to spawn in the fight's next turn")
    habits: bool = param(True, doc="learn how each opponent tends to move in a fight")
    price: float = param(1.03, 0.7, 1.6, "what our ant is worth in a duel, in enemy ants")
    eagerness: float = param(0.35, 0, 0.6, "how far the price falls where we have the numbers")
    supply_price: float = param(0.15, 0, 0.6, "how far it rises where the enemy's hill is nearer")
    crowd_price: float = param(0.42, 0, 1.5, "how far it rises with a second and a third opponent")
    crowd_caution: bool = param(False, doc="with over two opponents, fight only when wholly safe")
    escape_routes: bool = param(True, doc="keep outnumbered ants out of dead ends")
    trap_cost: float = param(0.3, 0.01, 0.8, "of each turn that a way out is too slow", log=True)


class OriginalParams(ChampionParams):
    """The choices of GreenTea's write-up, without what the champion adds to them."""

    safest_first: bool = True
    spawns: bool = True
    crowd_caution: bool = True
    skip_repeats: bool = False
    window: int = 4  # about his seven ants, both sides together

    symmetry: bool = False
    enemy_memory: int = 0
    scouting: bool = False
    alarm_range: int = 0
    hill_races: bool = False
    reinforcing: bool = False
    siege: bool = False
    frontage: bool = False
    pressing: bool = False
    storming: bool = False
    front_search: bool = False
    habits: bool = False
    eagerness: float = 0.0
    supply_price: float = 0.0
    crowd_price: float = 0.0
    escape_routes: bool = False
