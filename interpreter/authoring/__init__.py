"""Starting points for people who write rules."""
