"""The champion's parameters."""

from botdojo.core.game import BotParams
from botdojo.core.params import param


class ChampionParams(BotParams):
    """Risks are in metres of detour for each metre exposed. A node is one rollout."""

    # Roles
    guard_share: float = param(0.38, 0, 0.8, "share of the living that guards, at a level score")
    play_the_score: bool = param(True, doc="guard more when ahead, and less when behind")
    lead_shift: float = param(0.1, 0, 0.4, "change in that share for each point of lead")
    fast_waves: float = param(
        5.0,
        0,
        45,
        "with waves this many seconds apart or less, and no lead, nearly all attack",
    )
    goal_margin: float = param(
        25.0, -40, 120, "guard where the enemy scores if it suits us by this many metres more"
    )
    lane_share: float = param(0.2, 0, 0.5, "share that ambushes the enemy's busiest lane")
    second_runner: bool = param(True, doc="wait where the flag will come back")
    escorts: int = param(2, 0, 5, "bots that run with our carrier")
    hunters: bool = param(True, doc="go round the cones of enemies that camp on an objective")
    roaming: bool = param(False, doc="spare bots roam between key places and chase what they see")
    roaming_share: float = param(0.0, 0, 1, "share of the living that is kept spare for that")
    break_holds: bool = param(True, doc="hunt an enemy that holds one of ours from out of range")
    interception: bool = param(True, doc="cut off the enemy who has our flag")
    interceptors: int = param(3, 1, 5, "bots that do so")
    group_assault: bool = param(True, doc="gather before going for a defended flag")
    group: int = param(3, 2, 6, "runners to wait for")
    patience: float = param(6.0, 1, 20, "seconds to wait for them")
    roundabout: bool = param(False, doc="go in by another way than the direct one")
    order_discipline: bool = param(True, doc="let a busy bot finish unless its goal has moved far")

    # Ambush spots
    face_approach: bool = param(True, doc="choose and turn spots by the enemy's lanes")
    learn_lanes: bool = param(True, doc="add the lanes that the enemy has used in this match")
    spot_view: float = param(0.15, 0, 2, "worth of watching a lane, against that of being hidden")
    review_spots: bool = param(True, doc="give up a spot after two deaths without a kill")
    guess_camps: bool = param(True, doc="expect the enemy at the spots that we would choose")

    # Routes
    risky_routes: bool = param(True, doc="route over the risk map instead of the shortest way")
    track_unseen: bool = param(True, doc="avoid the places where hidden enemies are likely to be")
    carrier_caution: float = param(2.0, 0.5, 6, "how much more risk counts with the flag", log=True)
    exposure_risk: float = param(0.6, 0, 4, "risk of wholly open ground")
    lane_risk: float = param(0.5, 0, 3, "risk of the enemy's busiest lane")
    grave_risk: float = param(0.6, 0, 4, "risk where one of ours has just died")
    spawn_risk: float = param(4.0, 0, 20, "risk by the enemy's base as ten bots respawn")
    post_risk: float = param(25.0, 2, 100, "risk in the cone of a standing enemy", log=True)
    camp_risk: float = param(10.0, 0, 50, "risk in the cone of a camp that may be manned")
    belief_risk: float = param(2.0, 0, 10, "risk in the cone of a moving enemy")

    # Fights
    duels: bool = param(True, doc="try each bot's options in rollouts when an enemy is near")
    rollouts: int = param(60, 2, 2000, "the most in a tick", tune=False)
    horizon: float = param(3.0, 1, 5, "seconds that a rollout lasts")
    kill_worth: float = param(1.1, 0.3, 2, "worth of a kill; a death costs 1")
    flag_worth: float = param(1.5, 0, 5, "further worth of a carrier's life")
    inertia: float = param(0.15, 0, 1, "what a rollout must gain to change a bot's order")
    urge: float = param(0.15, 0, 1, "what a role's order may lose and still be given")
    dithering: float = param(0.3, 0, 1, "cost of replacing an order that has not begun")


class OriginalParams(ChampionParams):
    """The choices of the sixth-placed write-up, without what the champion adds to them."""

    roaming: bool = True
    roaming_share: float = 0.25
    roundabout: bool = True

    play_the_score: bool = False
    fast_waves: float = 0.0
    lane_share: float = 0.0
    escorts: int = 0
    face_approach: bool = False
    learn_lanes: bool = False
    track_unseen: bool = False
    exposure_risk: float = 0.0
    lane_risk: float = 0.0
    belief_risk: float = 0.0
    duels: bool = False
