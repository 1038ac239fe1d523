"""What editors need: a language server, and highlighting. docs/editors.md describes them."""
