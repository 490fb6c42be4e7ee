"""
The tables of a parameter set, as values. **A new table is added here.**

``table`` says what a table is, and ``definitions`` lists those that we write. ``layout`` turns an
entry into limbs. ``windows`` chooses the sizes of the logarithm tables that fit a memory budget.
"""
