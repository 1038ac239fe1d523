"""The Python engine: an emitter over the lowered form, and its runtime."""
