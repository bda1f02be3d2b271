"""The app. Keys become new states, and a state becomes a grid of cells."""
