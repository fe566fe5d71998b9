"""Says which parts of different sources are about the same thing; rules and shapes judge them."""
