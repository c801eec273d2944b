"""The champion. Read `commander.py` first; the rest falls into four groups.

| The map      | The enemy  | What to do     | How to do it |
|--------------|------------|----------------|--------------|
| `visibility` | `units`    | `allocator`    | `risk`       |
| `atlas`      | `belief`   | `roles`        | `routes`     |
| `spots`      | `camps`    | `assault`      | `duels`      |
|              | `intel`    | `interception` | `plans`      |
"""
