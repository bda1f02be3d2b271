"""One module for each screen: what it says, and what goes where."""
