"""``TextClassifier``: this project's model for logs and reports.

``vocabulary`` counts a document's features, ``weighting`` weighs them, and ``scorer`` gives each class a score by ``ridge``
regression. ``decision`` favours the rare classes, and ``classifier`` fits them all. ``base`` turns scores into answers and
``explanations``, for this classifier and for those that release 0.1.0 saved (``edition_1``).
"""
