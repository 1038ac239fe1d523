"""The table at the terminal: it draws views and sends moves. `session.Session` runs a game."""
