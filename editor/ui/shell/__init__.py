"""The frame around the tabs, and what they share."""
