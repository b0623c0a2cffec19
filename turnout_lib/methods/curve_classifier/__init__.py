"""``CurveClassifier``: this project's model for curves.

``classifier`` fits it, in this order:

1. ``features`` measures each curve: its traits (``trait_table``), ``quantiles`` and ``convolutions``.
2. ``panel`` fits three experts (``stage_expert``, ``template_expert`` and ``general_expert``), each of which has two models.
   It then cross-validates them.
3. ``weighting`` gives each model its weight in the vote, from those held-out answers.
4. ``novelty`` learns how unusual one curve may be before it is unknown, and ``familiarity`` the same for a whole machine.

``decisions`` turns the vote into answers, for this classifier and for those that release 0.1.0 saved (``edition_1``).
"""
