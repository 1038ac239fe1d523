"""Studies: many games between bots, and what they say about the rules.

A `plan` says which games to play. `running` hands them in batches to `workers` or a `cluster`. There
`playing` makes `records` of the games, or `native_records` in C if `engines` chose that, and `counting` adds
those to a `tally`, which is sent back. From the tally come the `figures` and the cards' `effects`. They are
written as `exports`, or laid out as `sheets` for the `terminal` and the `report`. `divergence` looks for a
scenario that tells two rulesets apart, and `review` runs several studies to judge a variant.
"""
