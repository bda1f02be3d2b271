"""Equations as symbols, numbers and plain sentences, in either notation."""
