"""Curves of any length, as the fixed-size arrays that networks need."""

import numpy as np

from turnout_lib.curves.container import stretch


def window(curves: list[np.ndarray], length: int, shrink: float = 1.0) -> np.ndarray:
    """Fit each curve into ``length`` samples, giving an array of shape (curves, channels, length).

    Time is first shrunk by the factor ``shrink``. A short curve is then padded with zeros. A long one is never cut,
    because the long tail is the fault: whatever follows the first nine tenths is squeezed into the last tenth.

    Parameters
    ----------
    curves : list of ndarray of shape (channels, samples)
        Such as the ``values`` of a ``Curves``.
    length : int
        How many samples each curve is given.
    shrink : float
        With 2, every second of the curve takes half as many samples.

    Returns
    -------
    ndarray of shape (curves, channels, length)
        The curves, in the same order.

    Examples
    --------
    >>> import numpy as np
    >>> from turnout_lib import window
    >>> window([np.array([[5.0, 2.0, 2.0]])], 5)
    array([[[5., 2., 2., 0., 0.]]])
    """
    out = np.zeros((len(curves), len(curves[0]), length))
    head = length * 9 // 10
    for row, curve in zip(out, curves, strict=True):
        curve = stretch(curve, max(1, round(curve.shape[1] / shrink)))
        if curve.shape[1] <= length:
            row[:, : curve.shape[1]] = curve
        else:
            row[:, :head] = curve[:, :head]
            row[:, head:] = stretch(curve[:, head:], length - head)
    return out
