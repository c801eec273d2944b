"""The rules, as kernels over a `MATCH` record. `frame.advance` and `orders.issue` drive them.

The contest's commanders were tuned to these quirks of the SDK, so they are kept:

- A bot that passes straight from one target to another loses its order.
- Once a weapon has locked, it kills when its reload ends, wherever the victim has gone.
- Shooting restarts the delay of an order that was being taken.
- An order to a shooting bot makes it ignore that target; its old order returns after the new one.
- A second order cuts the 2 s of leaving Defend to 1 s.

The native layer under the SDK is lost, so these are our choices:

- A waypoint in a block or outside moves to the nearest free point. An unreachable one drops the
  order.
- Of two bots that reach a flag together, the lower number gets it.
- A ray exactly through a corner grazes one block, but does not pass between two.
- A frame is movement, then Red's flag and bots, then Blue's, then the clocks.
"""
