"""Writes the lowered form as Python functions, once.

The generated source holds only numbers and names of our own. Whatever a user wrote reaches it as data.
"""
