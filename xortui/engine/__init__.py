"""The engine: networks, training and history, with no input or output of its own."""

from xortui.engine.errors import InputError
from xortui.engine.quantities import Parameter
from xortui.engine.run import Run
from xortui.engine.setup import Setup, make_setup

__all__ = ["InputError", "Parameter", "Run", "Setup", "make_setup"]
