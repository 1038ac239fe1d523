"""What the terminal and the browser table share."""
