"""Studies: many games between bots, and what they say about the rules.

A `plan` says which games to play. `running` hands them in batches to `workers` or a `cluster`, which do
the `playing` and send back a `tally`. From that come the `figures`, which are written as `exports`, or
laid out as `sheets` for the `terminal` and the `report`. `divergence` looks for a scenario that tells two
rulesets apart.
"""
