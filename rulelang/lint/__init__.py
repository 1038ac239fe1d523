"""Warnings about what is legal but probably wrong."""
