"""The translator from kernels to C++17. docs/export.md gives the subset.

| Module                                             | Does                                       |
|----------------------------------------------------|--------------------------------------------|
| `source`, `simplify`                               | a kernel's syntax tree, constants settled  |
| `inference`, `variables`                           | Numba's types; where variables are declared |
| `statements`, `assignments`, `expressions`, `calls` | the tree as C++                           |
| `arithmetic`, `code`                               | operators that mean what Numba's do        |
| `structs`, `constants`, `data`                     | records, globals and weights               |
| `translator`, `program`                            | the whole file; a bot's loop of turns      |
"""
