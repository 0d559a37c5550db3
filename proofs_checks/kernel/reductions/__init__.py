"""The trusted rules for statements with sorts. They leave scalar claims, which the rest decides.

Here every term has a value. What would be undefined is 0, and a mean that is not finite has some
value that keeps `E` linear. That a link's sides are really defined is a judgement of its own
(`conditions.py`), so no step has to carry it. Laws, and the sets that a statement sums over, are
reasoned about as finite ones.
"""
