"""The rules language: syntax, variants, checking and diagnostics. Programs use `interpreter`."""
