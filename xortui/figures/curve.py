"""What the error curve is made from."""

import numpy as np

from xortui.engine.network import Floats
from xortui.engine.run import Run


def curves_of(run: Run) -> list[Floats]:
    """The error or, with test rows, the mean squared error on the training rows and on those.

    Each is indexed [point][iteration, lowest, highest], as far as the run has gone.
    """
    if run.setup.test_rows:
        return [run.test_curve[:, [0, column, column]] for column in (1, 2)]
    end = run.end
    return [np.vstack([run.history.curve.buckets, [end.iteration, end.error, end.error]])]
