"""The workshop: rules that the host edits in the page. `session` takes the page's requests."""
