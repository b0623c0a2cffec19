"""Ridge regression on a sparse table, for all classes at once."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

#: The solver stops when the residual is this share of the targets. A tighter fit changes almost no answer.
TOLERANCE = 0.01


def ridge(table: sparse.csr_matrix, targets: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """The (features, classes) coefficients and the intercepts of scikit-learn's ``Ridge(alpha=penalty)``.

    ``Ridge`` solves a sparse problem one class at a time. Here a single run of conjugate gradients solves
    (X Xᵀ + penalty I) A = Y, with X and Y centred, so that each pass over the table serves every class.
    """
    table = table.tocsc()  # both products then run through the coefficients in order, which suits the processor's cache

    def times_gram(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(targets.shape)
        return (_centred(table @ (table.T @ _centred(duals))) + penalty * duals).ravel()

    system = LinearOperator((targets.size, targets.size), times_gram, dtype=targets.dtype)
    duals = cg(system, _centred(targets).ravel(), rtol=TOLERANCE)[0].reshape(targets.shape)
    coefficients = table.T @ _centred(duals)
    return coefficients, (targets - table @ coefficients).mean(axis=0)


def _centred(columns: np.ndarray) -> np.ndarray:
    return columns - columns.mean(axis=0)
