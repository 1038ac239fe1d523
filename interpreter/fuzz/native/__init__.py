"""The search on the C engine. It explains nothing: Python replays the games that it hands over."""
