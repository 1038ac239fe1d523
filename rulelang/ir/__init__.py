"""The checked model, and the lowered form that the engines are generated from."""
