"""A game small enough to load in a few milliseconds."""

GAME = """\
game "Toy" "Collect gems."
players 2 to 3

setting goal = 2 from 1 to 3 "Gems that win."

zone deck is face down
zone hand of each player is seen by its owner
zone chest of each player is face up

trait value = 1

kind gem:
    text "Worth {this.value}."
    copies 3

card ruby is gem:
    value 2

card opal is gem

turn "Draw, then keep a card or rest.":
    step draw_card: put top(deck) in current.hand
    step act: ask current to keep or rest

move keep(card from me.hand) "Put a card in your chest.":
    put card in me.chest

move rest "Do nothing."

rule victory:
    whenever some p in players has count(p.chest) >= goal: p wins
"""
