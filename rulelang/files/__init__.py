"""Finds, decodes and writes rules files, and lists the shipped ones."""
