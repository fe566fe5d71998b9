"""Work orders: what their texts say, the failures that they report, and lists of codes."""
