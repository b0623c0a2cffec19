"""From scores to a decision: favour the rare classes, as far as held-out documents show to be safe."""

import numpy as np

from turnout_lib.methods.stacking import stack

#: Ridge regression shrinks the scores of a class with fewer than about this many documents.
RARE = 100
#: Added to each class's size, or a class of one document would take every text that is a little unusual.
ADDED_DOCUMENTS = 2
#: The exponents that are tried. Below zero, the large classes are favoured.
EXPONENTS = np.arange(-8, 8) / 10
#: The *lead* is how much more accurate the model is than always guessing the largest class. The exponent must keep this
#: share of the best lead.
KEPT_LEAD = 0.9
#: The exponent also stays this far below the largest one that keeps any lead, since that one may have been lucky. So it is
#: at most 0.5, above which macro-F1 fell on validation years.
MARGIN = 0.2
#: The largest exponent where the lead may be chance. Small sets with one large class then less often do worse than guessing.
CAUTIOUS_EXPONENT = -0.3
#: The prior for the sharpness, and the penalty for leaving it, which weighs about as much as a few held-out documents.
USUAL_SHARPNESS = 6.0
SHARPNESS_PENALTY = 0.1
#: Even where the scores told nothing on held-out documents, they keep their order.
LEAST_SHARPNESS = 0.1


def class_boosts(sizes: np.ndarray, exponent: float) -> np.ndarray:
    """What each class's score is multiplied by, given its number of documents. That of the largest class is one."""
    rarity = 1 + RARE / (sizes + ADDED_DOCUMENTS)
    return (rarity / rarity.min()) ** exponent


def choose_exponent(scores: np.ndarray, codes: np.ndarray, sizes: np.ndarray) -> float:
    """The largest exponent that keeps nearly the best accuracy on held-out ``scores`` of classes ``codes``.

    Accuracy is counted from that of always guessing the largest class. Where the text says little, that lead is small,
    and none of it is given up for the rare classes' sake.
    """
    guess_is_right = codes == sizes.argmax()

    def wins_and_losses(exponent: float) -> tuple[int, int]:
        is_right = (scores * class_boosts(sizes, exponent)).argmax(axis=1) == codes
        return np.sum(is_right & ~guess_is_right), np.sum(~is_right & guess_is_right)

    leads = np.array([wins - losses for wins, losses in map(wins_and_losses, EXPONENTS)])
    best = leads.max()
    keeps_lead = EXPONENTS[leads >= min(best, KEPT_LEAD * best)].max()
    matches_guess = EXPONENTS[leads >= min(best, 0)].max()
    exponent = round(float(min(keeps_lead, matches_guess - MARGIN)), 1)
    wins, losses = wins_and_losses(exponent)
    standard_error = np.sqrt(wins + losses)  # of the lead, as in a sign test
    return exponent if wins - losses > standard_error else min(exponent, CAUTIOUS_EXPONENT)


def choose_sharpness(scores: np.ndarray, codes: np.ndarray) -> float:
    """The factor under which a softmax of held-out ``scores`` gives their classes ``codes`` the highest likelihood."""
    fitted = stack(scores[None], codes, np.array([USUAL_SHARPNESS]), np.ones(len(codes)), penalty=SHARPNESS_PENALTY)
    return max(float(fitted[0]), LEAST_SHARPNESS)
