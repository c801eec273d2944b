"""The records that the rules work on. A whole match is one `MATCH` record.

Bots are numbered from 0, Red's first. A set of bots is a bit mask of those numbers.
"""

from botdojo.core.records import record
from botdojo.games.ctf.constants import MAX_TEAM, MAX_WAYPOINTS

NOBODY = -1
NO_ORDER = -1
MAX_CORNERS = 24
MAX_EVENTS = 256

ORDER = record(
    kind="i8",  # the State that it leads to
    count="i8",
    next="i8",  # the waypoint ahead, or the direction being watched
    pending="?",  # its delay has not run out yet
    possible="?",  # every waypoint can be reached
    looks="?",
    look_x="f8",
    look_y="f8",
    x=("f4", MAX_WAYPOINTS),  # waypoints, or for Defend directions
    y=("f4", MAX_WAYPOINTS),
    seconds=("f4", MAX_WAYPOINTS),  # Defend only
)

SIGHTING = record(
    x="f8",
    y="f8",
    face_x="f8",
    face_y="f8",
    state="i8",
    frame="i8",
)

BOT = record(
    team="i8",
    state="i8",
    x="f8",
    y="f8",
    face_x="f8",  # a unit vector
    face_y="f8",
    narrow="?",  # its cone is a defender's
    targeting="?",
    target="i8",
    lock="i8",
    fire_delay="f8",
    reload="f8",
    wait="f8",  # what is left of an order's delay, or of a defender's watch
    protection="f8",
    sees="i8",
    perceives="i8",
    noise="i8",  # bit k: it caused an event k frames ago
    current="i8",  # an index into "orders", or NO_ORDER
    saved="i8",
    corner="i8",  # the way to the next waypoint is corners[corner:corners]
    corners="i8",
    spawn_x="f8",  # where it will next appear; the rules draw no random numbers
    spawn_y="f8",
    known=SIGHTING,  # what the enemy's commander last learnt of it
    corner_x=("f8", MAX_CORNERS),
    corner_y=("f8", MAX_CORNERS),
    orders=(ORDER, 2),
)

TEAM = record(
    first="i8",  # its bots are first:end
    end="i8",
    score="i8",
    base=("f8", 4),  # left, top, right, bottom
    home_x="f8",  # of its own flag
    home_y="f8",
    goal_x="f8",  # where it delivers the enemy's flag
    goal_y="f8",
    flag_x="f8",
    flag_y="f8",
    flag_home="?",
    flag_timer="f8",
    carrier="i8",  # the enemy who has its flag
)

EVENT = record(
    type="i8",
    subject="i8",  # a bot, or the team whose flag it is
    instigator="i8",
    frame="i8",
)

MATCH = record(
    frame="i8",
    wave_period="i8",  # in frames
    wave_in="i8",
    view_distance="f8",  # a search that needs only the fighting can shorten it
    size="i8",
    event_count="i8",  # the reader resets it; events past MAX_EVENTS are not noted
    teams=(TEAM, 2),
    events=(EVENT, MAX_EVENTS),
    bots=(BOT, 2 * MAX_TEAM),
)
