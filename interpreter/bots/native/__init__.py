"""The shipped bots in C. Jobs include bots.h, and twins.py builds them and describes the bots to them."""
