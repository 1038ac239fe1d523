"""Writes the lowered form as C. No text or name of a user's enters it: only numbers."""
