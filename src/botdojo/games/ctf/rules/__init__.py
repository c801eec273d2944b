"""The rules, as kernels over a `MATCH` record. `frame.advance` and `orders.issue` drive them."""
